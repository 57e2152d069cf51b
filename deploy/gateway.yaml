apiVersion: apps/v1
kind: Deployment
metadata: {name: turnwire-gateway}
spec:
  # A game lives in one gateway, so scaling down would end games. It has no autoscaler.
  replicas: 2
  selector:
    matchLabels: {app: turnwire-gateway}
  template:
    metadata:
      labels: {app: turnwire-gateway}
    spec:
      # Service links would set TURNWIRE_* variables of their own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than --drain-time.
      terminationGracePeriodSeconds: 40
      containers:
        - name: gateway
          image: turnwire
          args:
            - gateway
            - --log-format=json
            - --parcheesi-strategy=turnwire-parcheesi:50051
            - --santorini-strategy=turnwire-santorini:50052
            - --tablut-strategy=turnwire-tablut:50053
          ports:
            - {name: parcheesi, containerPort: 8000}
            - {name: santorini, containerPort: 8001}
            - {name: metrics, containerPort: 9090}
          readinessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 10, timeoutSeconds: 5}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
---
apiVersion: v1
kind: Service
metadata: {name: turnwire-gateway}
spec:
  selector: {app: turnwire-gateway}
  ports: [{name: parcheesi, port: 8000}, {name: santorini, port: 8001}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-gateway}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: turnwire-gateway}
