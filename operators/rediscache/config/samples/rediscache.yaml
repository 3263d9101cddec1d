apiVersion: cache.example.com/v1
kind: RedisCache
metadata:
  name: sessions
spec:
  version: "7.2"
  replicas: 3
  masterConfig:
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 512Mi}
    config:
      maxmemory-policy: volatile-lru
  persistence:
    enabled: true
    capacity: 2Gi
