read:
  list: {call: describe_managed_prefix_lists, with: {PrefixListIds: [$status.id]}, take: "PrefixLists[0]"}
  entries: {call: get_managed_prefix_list_entries, with: {PrefixListId: $status.id}, take: Entries}
tags: list.Tags

created:
  list: {PrefixListName: offices, AddressFamily: IPv4, MaxEntries: 2, Version: $status.version}
  entries: [{Cidr: 192.0.2.0/24, Description: Lisbon}, {Cidr: 198.51.100.0/24, Description: Osaka}]

drift:
  - call: modify_managed_prefix_list
    with: {PrefixListId: $status.id, CurrentVersion: $read.list.Version, RemoveEntries: [{Cidr: 192.0.2.0/24}]}

fixed:
  - {addressFamily: IPv6}

edits:
  # The list must grow before the entries fit.
  - spec:
      name: sites
      maxEntries: 3
      entries:
        - {cidr: 192.0.2.0/24, description: Porto}
        - {cidr: 198.51.100.0/24, description: Osaka}
        - {cidr: 203.0.113.0/24}
    shows:
      list: {PrefixListName: sites, MaxEntries: 3}
      entries: [{Cidr: 192.0.2.0/24, Description: Porto}, {Cidr: 198.51.100.0/24}, {Cidr: 203.0.113.0/24}]
  # It can shrink only once they have gone.
  - spec: {maxEntries: 1, entries: [{cidr: 203.0.113.0/24}]}
    shows:
      list.MaxEntries: 1
      entries: [{Cidr: 203.0.113.0/24}]
  - spec: {entries: null}
    shows:
      entries: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
