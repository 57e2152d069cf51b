# In a pod, the sandbox lets an entrant dial its seat's port number on any host. One whose port is
# 8000 could then have our gateway play for it. So the pods of `turnwire job` reach only DNS and the
# arena's port for results.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: turnwire-shards}
spec:
  podSelector:
    matchLabels: {turnwire-egress: arena}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 50054, protocol: TCP}]
