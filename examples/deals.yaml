name: deals
relations:
  - name: acquired
    description: The subject company bought the object company.
    subject: [ORGANIZATION]
    object: [ORGANIZATION]
    examples: ["[Société Lumen](subject) completed its takeover of [Pinewood Freight](object)."]
  - name: based in
    description: The subject company has its headquarters in the object place.
    subject: [ORGANIZATION]
    object: [GPE]
    single_valued: true
