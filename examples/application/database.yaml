# A database that only the platform's nodes can reach. RDS keeps its password in Secrets Manager.
apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBSubnetGroup
metadata:
  name: shop
spec:
  name: shop
  description: The platform's private subnets
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
    - from: {name: private-c}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: shop-database
spec:
  variables:
    - name: nodes
      from:
        resource: {group: eks.services.k8s.aws, kind: Cluster, name: platform}
        path: .status.clusterSecurityGroupID
  name: shop-database
  description: PostgreSQL, from the nodes of the platform
  vpcRef: {from: {name: platform}}
  ingressRules:
    - ipProtocol: tcp
      fromPort: 5432
      toPort: 5432
      userIDGroupPairs:
        - groupID: $(nodes)
---
apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBInstance
metadata:
  name: shop
spec:
  dbInstanceIdentifier: shop
  engine: postgres
  engineVersion: "16"
  dbInstanceClass: db.t4g.medium
  allocatedStorage: 20
  storageEncrypted: true
  multiAZ: true
  backupRetentionPeriod: 7
  masterUsername: shop
  manageMasterUserPassword: true
  dbSubnetGroupRef: {from: {name: shop}}
  vpcSecurityGroupRefs:
    - from: {name: shop-database}
