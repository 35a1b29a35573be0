read:
  template: {call: describe_launch_templates, with: {LaunchTemplateIds: [$status.id]}, take: "LaunchTemplates[0]"}
  latest:
    call: describe_launch_template_versions
    with: {LaunchTemplateId: $status.id, Versions: [$Latest]}
    take: LaunchTemplateVersions[0]
tags: template.Tags

created:
  template: {LaunchTemplateName: workers, DefaultVersionNumber: 1, LatestVersionNumber: $status.latestVersion}
  latest:
    VersionDescription: Encrypted root volume
    LaunchTemplateData:
      InstanceType: m5.large
      BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeSize: 50, VolumeType: gp3, Encrypted: true}}]
      MetadataOptions: {HttpTokens: required}

# This makes version 2, and the repair version 3.
drift:
  - {call: create_launch_template_version, with: {LaunchTemplateId: $status.id, LaunchTemplateData: {InstanceType: t3.nano}}}

fixed:
  - {name: renamed}

edits:
  - spec: {data: {instanceType: m5.xlarge, metadataOptions: null}, versionDescription: Larger, defaultVersion: 2}
    shows:
      template: {DefaultVersionNumber: 2, LatestVersionNumber: 4}
      latest:
        VersionDescription: Larger
        LaunchTemplateData: {InstanceType: m5.xlarge, MetadataOptions: null, BlockDeviceMappings: [{DeviceName: /dev/xvda}]}
  - spec: {versionDescription: null, defaultVersion: null}
    shows:
      template: {DefaultVersionNumber: 2, LatestVersionNumber: 5}
      latest: {VersionDescription: null, LaunchTemplateData: {InstanceType: m5.xlarge}}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
