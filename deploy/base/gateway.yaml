apiVersion: apps/v1
kind: Deployment
metadata: {name: turnwire-gateway}
spec:
  replicas: 1
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: turnwire-gateway}
  template:
    metadata:
      labels: {app: turnwire-gateway}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      # A game lives in one gateway. So one that is replaced stays until its last game ends, for up
      # to --drain-time. This is a minute more.
      terminationGracePeriodSeconds: 43260
      containers:
        - name: gateway
          image: turnwire
          args:
            - gateway
            - --drain-time=12h
            - --tablut-listen=8002
            - --parcheesi-strategy=turnwire-parcheesi:50051,turnwire-parcheesi-any:50051
            - --santorini-strategy=turnwire-santorini:50052,turnwire-santorini-any:50052
            - --tablut-strategy=turnwire-tablut:50053,turnwire-tablut-any:50053
          ports:
            - {name: parcheesi, containerPort: 8000}
            - {name: santorini, containerPort: 8001}
            - {name: tablut, containerPort: 8002}
            - {name: watch, containerPort: 50050}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 10
          # Not /healthz, which fails during the drain.
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 20
            terminationGracePeriodSeconds: 30
          # The nodes go on sending it connections for a moment, and it must not refuse them.
          lifecycle: {preStop: {sleep: {seconds: 15}}}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 1536Mi}
---
apiVersion: v1
kind: Service
metadata: {name: turnwire-gateway}
spec:
  selector: {app: turnwire-gateway}
  ports:
    - {name: parcheesi, port: 8000}
    - {name: santorini, port: 8001}
    - {name: tablut, port: 8002}
    - {name: metrics, port: 9090}
---
# Headless, so that the arena watches every gateway, and those that are draining too.
apiVersion: v1
kind: Service
metadata: {name: turnwire-watch}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: turnwire-gateway}
  ports: [{name: watch, port: 50050}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: turnwire-gateway}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: turnwire-gateway}
