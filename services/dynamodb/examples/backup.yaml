apiVersion: dynamodb.services.k8s.aws/v1alpha1
kind: Backup
metadata:
  name: sessions-before-migration
  annotations:
    # Without this, deleting the object waits, and the backup stays.
    services.k8s.aws/delete-data: "true"
spec:
  backupName: before-migration
  tableName: sessions
