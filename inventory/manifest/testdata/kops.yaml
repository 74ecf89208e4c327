apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: dev.example.com
spec:
  cloudProvider: azure
  cloudConfig:
    azure:
      subscriptionId: 11111111-1111-1111-1111-111111111111
      resourceGroupName: dev.example.com
      routeTableName: routes
  networkID: dev.example.com
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
