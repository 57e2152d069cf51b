# strategy.patch.yaml has the rest of this Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnwire-parcheesi
  labels: {turnwire-role: strategy}
spec:
  selector:
    matchLabels: {app: turnwire-parcheesi}
  template:
    metadata:
      labels: {app: turnwire-parcheesi}
    spec:
      containers:
        - name: parcheesi
          image: turnwire
          args: [strategy, parcheesi]
          ports: [{name: grpc, containerPort: 50051}]
          readinessProbe: {grpc: {port: 50051}, periodSeconds: 2, timeoutSeconds: 10}
          livenessProbe: {grpc: {port: 50051}, periodSeconds: 20, timeoutSeconds: 20}
---
# Headless, so that the name resolves to every replica and the gateway balances by itself.
apiVersion: v1
kind: Service
metadata: {name: turnwire-parcheesi}
spec:
  clusterIP: None
  selector: {app: turnwire-parcheesi}
  ports: [{name: grpc, port: 50051}]
---
# This address never changes, so it leads to a replica even while cached DNS names only dead ones.
apiVersion: v1
kind: Service
metadata: {name: turnwire-parcheesi-any}
spec:
  selector: {app: turnwire-parcheesi}
  ports: [{name: grpc, port: 50051}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-parcheesi}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-parcheesi}
