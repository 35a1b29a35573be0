apiVersion: lambda.services.k8s.aws/v1alpha1
kind: LayerVersion
metadata:
  name: image-sizes-1
spec:
  layerName: image-sizes
  description: The sizes of thumbnails
  compatibleRuntimes: [python3.12]
  content:
    zipFile: UEsDBBQAAAAAAAAAIQBgqKo0DAAAAAwAAAAPAAAAcHl0aG9uL3NpemVzLnB5U01BTEwgPSAxMjgKUEsBAhQDFAAAAAAAAAAhAGCoqjQMAAAADAAAAA8AAAAAAAAAAAAAAKSBAAAAAHB5dGhvbi9zaXplcy5weVBLBQYAAAAAAQABAD0AAAA5AAAAAAA=
