apiVersion: apps/v1
kind: Deployment
metadata: {name: turnwire-arena}
spec:
  # The store is one SQLite file, so the old pod must end before the new one starts.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: turnwire-arena}
  template:
    metadata:
      labels: {app: turnwire-arena}
    spec:
      # Longer than --drain-time.
      terminationGracePeriodSeconds: 40
      containers:
        - name: arena
          image: turnwire
          args: [arena, --metrics-listen=9090, "--watch=turnwire-watch:50050"]
          env:
            - {name: TURNWIRE_WEB_HOSTS, value: turnwire-arena}
            # Without the Secret there is no such file, and the port for results stays closed.
            - {name: TURNWIRE_TOKEN_FILE, value: /run/turnwire/token}
          ports:
            - {name: web, containerPort: 8080}
            - {name: results, containerPort: 50054}
            - {name: health, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 10
          # A large store of an earlier release takes a while to upgrade.
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /metrics, port: health}
            periodSeconds: 20
            timeoutSeconds: 20
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 2Gi}
          volumeMounts:
            - {name: store, mountPath: /store}
            - {name: secret, mountPath: /run/turnwire, readOnly: true}
      volumes:
        - {name: store, persistentVolumeClaim: {claimName: turnwire-store}}
        - {name: secret, secret: {secretName: turnwire-results, optional: true}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: turnwire-store}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata: {name: turnwire-arena}
spec:
  selector: {app: turnwire-arena}
  ports:
    - {name: web, port: 8080}
    - {name: parcheesi, port: 8100}
    - {name: santorini, port: 8101}
    - {name: tablut-white, port: 8102}
    - {name: tablut-black, port: 8103}
    - {name: results, port: 50054}
