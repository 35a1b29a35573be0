read:
  reservation:
    call: describe_capacity_reservations
    with: {CapacityReservationIds: [$status.capacityReservationID]}
    take: CapacityReservations[0]
tags: reservation.Tags

created:
  reservation:
    State: active
    InstanceType: m5.large
    InstancePlatform: Linux/UNIX
    AvailabilityZone: us-west-2a
    TotalInstanceCount: 2

drift:
  - {call: modify_capacity_reservation, with: {CapacityReservationId: $status.capacityReservationID, InstanceCount: 9}}

fixed:
  - {instanceType: m5.xlarge}

edits:
  - spec: {instanceCount: 3, instanceMatchCriteria: targeted, endDateType: limited, endDate: "2090-01-01T00:00:00Z"}
    shows:
      reservation:
        TotalInstanceCount: 3
        InstanceMatchCriteria: targeted
        EndDateType: limited
        EndDate: "2090-01-01T00:00:00Z"
  - spec: {endDate: "2091-01-01T00:00:00Z", additionalInfo: For the year-end run}
    shows:
      reservation: {EndDateType: limited, EndDate: "2091-01-01T00:00:00Z"}
  - spec: {instanceMatchCriteria: null, endDateType: null, endDate: null, additionalInfo: null}
    shows:
      reservation: {InstanceMatchCriteria: open, EndDateType: unlimited, EndDate: null}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {capacityReservationID: $status.capacityReservationID}
