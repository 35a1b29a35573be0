read:
  role: {call: get_role, with: {RoleName: $status.roleName}, take: Role}

created:
  role:
    RoleName: AWSServiceRoleForAutoScaling_reports
    Path: /aws-service-role/autoscaling.amazonaws.com/
    Description: Scales the report builders

drift:
  - {call: update_role, with: {RoleName: $status.roleName, Description: Changed in the console}}

fixed:
  - {customSuffix: other}

edits:
  - spec: {description: Scales everything}
    shows:
      role.Description: Scales everything
  - spec: {description: null}
    shows:
      role.Description: null

adopt: {roleName: $status.roleName}
