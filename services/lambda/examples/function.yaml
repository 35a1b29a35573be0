apiVersion: lambda.services.k8s.aws/v1alpha1
kind: Function
metadata:
  name: thumbnails
spec:
  name: thumbnails
  roleRef:
    from: {name: thumbnailer}
  runtime: python3.12
  handler: main.handle
  code:
    # A ZIP file with main.py, in base64. A larger package comes from s3Bucket and s3Key, or from imageURI.
    zipFile: UEsDBBQAAAAAAAAAIQAYyF16KQAAACkAAAAHAAAAbWFpbi5weWRlZiBoYW5kbGUoZXZlbnQsIGNvbnRleHQpOgogICAgcmV0dXJuIDEKUEsBAhQDFAAAAAAAAAAhABjIXXopAAAAKQAAAAcAAAAAAAAAAAAAAKSBAAAAAG1haW4ucHlQSwUGAAAAAAEAAQA1AAAATgAAAAAA
  memorySize: 256
  environment:
    variables: {SIZE: small, FORMAT: webp}
  tags:
    team: platform
    stage: test
