apiVersion: batch/v1
kind: Job
metadata:
  name: {name}
spec:
  completionMode: Indexed
  completions: {shards}
  parallelism: {parallelism}
  backoffLimitPerIndex: 6
  podFailurePolicy:
    rules:
      # A node that is drained is no fault of the shard.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      # A wrong file or token would be wrong again.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
  template:
    metadata:
      labels:
        app: turnwire-shard
        # The deployment's NetworkPolicy lets a pod with "arena" reach nothing else.
        turnwire-egress: {egress}
    spec:
      restartPolicy: Never
      # Service links would set TURNWIRE_* variables of their own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shard
          image: {image}
          imagePullPolicy: IfNotPresent
          workingDir: /tournament
          args:
            - tournament
            - {file}
            - --shard=$(JOB_COMPLETION_INDEX)/{shards}
            - {arena}
            - --machine=$(NODE_NAME)
            - --work-folder=/work
            - --sandbox
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          # A failed pod's status then says why.
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: {cpu: {cpu_request}, memory: {memory}}
            limits: {cpu: {cpu_limit}, memory: {memory}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secret, mountPath: /run/turnwire, readOnly: true}
            - {name: work, mountPath: /work}
            - {name: tmp, mountPath: /tmp}
{volume_mount}      volumes:
        - {name: secret, secret: {secretName: {secret}}}
        - {name: work, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
{volume}