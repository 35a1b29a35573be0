read:
  url: {call: get_function_url_config, with: {FunctionName: thumbnails}}

created:
  url: {FunctionUrl: $status.functionURL, AuthType: AWS_IAM, Cors: {AllowOrigins: ["https://example.com"]}}

drift:
  - {call: update_function_url_config, with: {FunctionName: thumbnails, AuthType: NONE}}

fixed:
  - {qualifier: live}

edits:
  - spec:
      authType: NONE
      cors:
        allowCredentials: true
        allowHeaders: [authorization]
        allowMethods: [GET, POST]
        allowOrigins: ["https://example.org"]
        exposeHeaders: [etag]
        maxAge: 300
    shows:
      url.AuthType: NONE
      url.Cors: {AllowCredentials: true, AllowMethods: [GET, POST], ExposeHeaders: [etag], MaxAge: 300}
  - spec: {cors: null}
    shows: {url.Cors: null}

adopt: {functionName: thumbnails}
