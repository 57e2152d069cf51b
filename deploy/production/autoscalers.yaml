apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: turnwire-parcheesi}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnwire-parcheesi}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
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
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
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
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
