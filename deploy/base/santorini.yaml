# strategy.patch.yaml has the rest of this Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnwire-santorini
  labels: {turnwire-role: strategy}
spec:
  selector:
    matchLabels: {app: turnwire-santorini}
  template:
    metadata:
      labels: {app: turnwire-santorini}
    spec:
      containers:
        - name: santorini
          image: turnwire
          args: [strategy, santorini]
          ports: [{name: grpc, containerPort: 50052}]
          readinessProbe: {grpc: {port: 50052}, periodSeconds: 2, timeoutSeconds: 10}
          livenessProbe: {grpc: {port: 50052}, periodSeconds: 20, timeoutSeconds: 20}
---
# Headless, so that the name resolves to every replica and the gateway balances by itself.
apiVersion: v1
kind: Service
metadata: {name: turnwire-santorini}
spec:
  clusterIP: None
  selector: {app: turnwire-santorini}
  ports: [{name: grpc, port: 50052}]
---
# This address never changes, so it leads to a replica even while cached DNS names only dead ones.
apiVersion: v1
kind: Service
metadata: {name: turnwire-santorini-any}
spec:
  selector: {app: turnwire-santorini}
  ports: [{name: grpc, port: 50052}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-santorini}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-santorini}
