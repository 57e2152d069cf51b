apiVersion: apps/v1
kind: Deployment
metadata: {name: turnwire-tablut}
spec:
  selector:
    matchLabels: {app: turnwire-tablut}
  template:
    metadata:
      labels: {app: turnwire-tablut}
    spec:
      # Service links would set TURNWIRE_* variables of their own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than --drain-time.
      terminationGracePeriodSeconds: 40
      containers:
        - name: tablut
          image: turnwire
          args: [strategy, tablut, --log-format, json]
          ports: [{name: grpc, containerPort: 50053}]
          readinessProbe: {grpc: {port: 50053}, periodSeconds: 2}
          livenessProbe: {grpc: {port: 50053}, periodSeconds: 10, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: turnwire-tablut}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnwire-tablut}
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
metadata: {name: turnwire-tablut}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-tablut}
