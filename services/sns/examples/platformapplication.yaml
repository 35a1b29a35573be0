apiVersion: sns.services.k8s.aws/v1alpha1
kind: PlatformApplication
metadata:
  name: shop-android
spec:
  name: shop
  platform: GCM
  platformCredential: replace-with-the-key-from-firebase
  eventEndpointCreatedRef: {from: {name: order-events}}
  successFeedbackSampleRate: "10"
