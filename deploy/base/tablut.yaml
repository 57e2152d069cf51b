# strategy.patch.yaml has the rest of this Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnwire-tablut
  labels: {turnwire-role: strategy}
spec:
  selector:
    matchLabels: {app: turnwire-tablut}
  template:
    metadata:
      labels: {app: turnwire-tablut}
    spec:
      containers:
        - name: tablut
          image: turnwire
          args: [strategy, tablut]
          ports: [{name: grpc, containerPort: 50053}]
          readinessProbe: {grpc: {port: 50053}, periodSeconds: 2, timeoutSeconds: 10}
          livenessProbe: {grpc: {port: 50053}, periodSeconds: 20, timeoutSeconds: 20}
---
# Headless, so that the name resolves to every replica and the gateway balances by itself.
apiVersion: v1
kind: Service
metadata: {name: turnwire-tablut}
spec:
  clusterIP: None
  selector: {app: turnwire-tablut}
  ports: [{name: grpc, port: 50053}]
---
# This address never changes, so it leads to a replica even while cached DNS names only dead ones.
apiVersion: v1
kind: Service
metadata: {name: turnwire-tablut-any}
spec:
  selector: {app: turnwire-tablut}
  ports: [{name: grpc, port: 50053}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-tablut}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-tablut}
