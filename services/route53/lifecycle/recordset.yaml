read:
  set:
    call: list_resource_record_sets
    with: {HostedZoneId: &zone $HostedZone/shop-zone.status.id}
    take: "ResourceRecordSets[?Type != 'NS' && Type != 'SOA'] | [0]"

created:
  set: {Name: www.shop.example.org., SetIdentifier: blue, Weight: 100, TTL: 300}
  set.ResourceRecords[].Value: [192.0.2.10, 192.0.2.11]

drift:
  - call: change_resource_record_sets
    with:
      HostedZoneId: *zone
      ChangeBatch:
        Changes:
          - Action: UPSERT
            ResourceRecordSet: {Name: www.shop.example.org, Type: A, SetIdentifier: blue, Weight: 1, TTL: 5, ResourceRecords: [{Value: 192.0.2.99}]}

fixed:
  - {name: api}
  - {recordType: AAAA}
  - {setIdentifier: green}

edits:
  - spec: {ttl: 60, weight: 0, resourceRecords: [{value: 192.0.2.11}, {value: 192.0.2.12}], healthCheckRef: {from: {name: shop-is-up}}}
    shows:
      set: {TTL: 60, Weight: 0, HealthCheckId: $HealthCheck/shop-is-up.status.id}
      set.ResourceRecords[].Value: [192.0.2.11, 192.0.2.12]
  - spec:
      ttl: null
      resourceRecords: null
      weight: null
      healthCheckRef: null
      failover: SECONDARY
      aliasTarget: {dnsName: Shop-1.us-west-2.elb.amazonaws.com, hostedZoneID: Z1H1FL5HABSF5}
    shows:
      set:
        TTL: null
        Weight: null
        HealthCheckId: null
        Failover: SECONDARY
        AliasTarget: {DNSName: shop-1.us-west-2.elb.amazonaws.com., EvaluateTargetHealth: false}

adopt: {id: /change/ignored, hostedZoneID: $HostedZone/shop-zone.status.id | last_segment(@), name: $spec.name, recordType: A, setIdentifier: blue}

variants:
  policies:
    spec: {weight: null, region: us-west-2}
    created: {set.Region: us-west-2}
    edits:
      - spec: {region: null, geoLocation: {countryCode: US, subdivisionCode: WA}}
        shows: {set: {Region: null, GeoLocation: {SubdivisionCode: WA}}}
      - spec: {geoLocation: {subdivisionCode: null}}
        shows: {set.GeoLocation: {CountryCode: US, SubdivisionCode: null}}
      - spec: {geoLocation: null, cidrRoutingConfig: {collectionID: c8c02a84-aaaa-bbbb-e0d2-d833a2f80106, locationName: offices}}
        shows: {set: {GeoLocation: null, CidrRoutingConfig: {LocationName: offices}}}
      - spec: {cidrRoutingConfig: null, multiValueAnswer: true}
        shows: {set: {CidrRoutingConfig: null, MultiValueAnswer: true}}
      - spec: {multiValueAnswer: null, failover: PRIMARY, ttl: null, resourceRecords: null, aliasTarget: {dnsName: a.example.org., hostedZoneID: Z1}}
        shows: {set: {MultiValueAnswer: null, Failover: PRIMARY}}
      - spec: {failover: null, region: eu-west-1, aliasTarget: null, ttl: 30, resourceRecords: [{value: 192.0.2.10}]}
        shows: {set: {Failover: null, Region: eu-west-1, AliasTarget: null, TTL: 30}}
