apiVersion: batch.example.com/v1
kind: CronJob
metadata:
  name: yearly-report
spec:
  schedule: "0 6 2 1 *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: busybox:1.37
              args: [echo, Another year has passed.]
