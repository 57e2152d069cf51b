apiVersion: apps/v1
kind: Deployment
metadata: {name: turnwire-santorini}
spec:
  selector:
    matchLabels: {app: turnwire-santorini}
  template:
    metadata:
      labels: {app: turnwire-santorini}
    spec:
      # Service links would set TURNWIRE_* variables of their own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than --drain-time.
      terminationGracePeriodSeconds: 40
      containers:
        - name: santorini
          image: turnwire
          args: [strategy, santorini, --log-format, json]
          ports: [{name: grpc, containerPort: 50052}]
          readinessProbe: {grpc: {port: 50052}, periodSeconds: 2}
          livenessProbe: {grpc: {port: 50052}, periodSeconds: 10, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: turnwire-santorini}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnwire-santorini}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-santorini}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-santorini}
