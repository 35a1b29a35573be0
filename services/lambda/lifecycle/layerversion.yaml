read:
  layer: {call: get_layer_version, with: {LayerName: image-sizes, VersionNumber: $status.versionNumber}}

created:
  layer:
    LayerArn: $status.layerARN
    Description: The sizes of thumbnails
    Content: {CodeSha256: NSEuBAsLMz+O5dMmXqrzfYua80BSiKuaCxgXS4GGnnM=}

fixed:
  - {content: {zipFile: UEsDBBQAAAAAAAAAIQAYyF16KQAAACkAAAAHAAAAbWFpbi5weWRlZiBoYW5kbGUoZXZlbnQsIGNvbnRleHQpOgogICAgcmV0dXJuIDEKUEsBAhQDFAAAAAAAAAAhABjIXXopAAAAKQAAAAcAAAAAAAAAAAAAAKSBAAAAAG1haW4ucHlQSwUGAAAAAAEAAQA1AAAATgAAAAAA}}
  - {description: Other sizes}
  - {layerName: renamed}

adopt: {layerName: image-sizes, arn: $status.ackResourceMetadata.arn}
