read:
  listener: {call: describe_listeners, with: {ListenerArns: [&arn $status.ackResourceMetadata.arn]}, take: 'Listeners[0]'}
  tags: {call: describe_tags, with: {ResourceArns: [*arn]}, take: 'TagDescriptions[0].Tags'}
tags: tags

created:
  listener:
    Port: 80
    DefaultActions: [{TargetGroupArn: $TargetGroup/storefront-blue.status.ackResourceMetadata.arn}]

drift:
  - {call: modify_listener, with: {ListenerArn: *arn, Port: 81}}

fixed:
  - {loadBalancerRef: null, loadBalancerARN: "arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/app/other/1"}

edits:
  - spec:
      protocol: HTTPS
      port: 443
      sslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
      certificates: &certificates [{certificateARN: &certificate "arn:aws:iam::123456789012:server-certificate/storefront"}]
      mutualAuthentication: {mode: passthrough}
      defaultActions:
        - type: authenticate-oidc
          order: 1
          authenticateOIDCConfig:
            issuer: https://id.example.com
            authorizationEndpoint: https://id.example.com/authorize
            tokenEndpoint: https://id.example.com/token
            userInfoEndpoint: https://id.example.com/user
            clientID: storefront
            clientSecret: first-client-secret
        - {type: forward, order: 2, targetGroupRef: {from: {name: storefront-blue}}}
      tags: [{key: stage, value: test}]
    shows:
      listener:
        Port: 443
        SslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
        Certificates: [{CertificateArn: *certificate}]
        MutualAuthentication: {Mode: passthrough}
        DefaultActions: [{AuthenticateOidcConfig: {ClientId: storefront, Scope: openid}}, {Type: forward}]
  - spec:
      mutualAuthentication: null
      tags: null
      defaultActions: [{type: redirect, redirectConfig: {host: example.com, query: "", statusCode: HTTP_301}}]
    shows:
      listener:
        MutualAuthentication: {Mode: "off"}
        DefaultActions: [{RedirectConfig: {Host: example.com, Path: "/#{path}", Query: null}}]
  - spec:
      protocol: HTTP
      sslPolicy: null
      certificates: null
      defaultActions: [{type: redirect, redirectConfig: {protocol: HTTPS, statusCode: HTTP_301}}]
    shows:
      listener:
        Protocol: HTTP
        Certificates: []
        DefaultActions: [{RedirectConfig: {Host: "#{host}", Query: "#{query}"}}]

adopt: {arn: *arn}

variants:
  tls:
    objects:
      - apiVersion: elbv2.services.k8s.aws/v1alpha1
        kind: LoadBalancer
        metadata: {name: storefront-tcp}
        spec: {name: storefront-tcp, type: network, scheme: internal, subnetRefs: [{from: {name: private-a}}]}
      - apiVersion: elbv2.services.k8s.aws/v1alpha1
        kind: TargetGroup
        metadata: {name: storefront-tcp-targets}
        spec: {name: storefront-tcp, protocol: TCP, port: 8080, vpcRef: {from: {name: main}}}
    spec:
      loadBalancerRef: {from: {name: storefront-tcp}}
      protocol: TLS
      certificates: *certificates
      defaultActions: [{type: forward, targetGroupRef: {from: {name: storefront-tcp-targets}}}]
    edits:
      - spec: {alpnPolicy: [HTTP2Preferred]}
        shows: {listener.AlpnPolicy: [HTTP2Preferred]}
      - spec: {alpnPolicy: null}
        shows: {listener.AlpnPolicy: [None]}
