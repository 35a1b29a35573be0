apiVersion: v1
kind: Secret
metadata:
  name: payment-token-value
stringData:
  token: first-t0ken
