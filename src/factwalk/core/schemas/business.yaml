# Copy this file, give it another name, and edit it to make a schema of your own.
name: business
description: Companies, their people, their owners and their dealings with one another.
relations:
  - name: acquired
    description: The subject bought or took over the object.
    same_as: acquired
    examples: ["[Halden Foods](subject) completed its takeover of [Brisa](object)."]
  - name: merged_with
    description: The subject merged with the object.
    same_as: merged_with
    symmetric: true
  - name: subsidiary_of
    description: The subject is a subsidiary or division of the object.
    same_as: parent_organization
  - name: owned_by
    description: The subject is or was owned by the object.
    same_as: owner
  - name: investor
    description: The object invested in the subject or holds its shares.
    same_as: investor
  - name: customer
    description: The object buys or uses the subject's goods or services.
    same_as: customer
  - name: partner
    description: The subject works in partnership with the object.
    same_as: partner
    symmetric: true
  - name: competitor
    description: The subject competes with the object.
    same_as: competitor
    symmetric: true
  - name: regulated_by
    description: The subject is regulated by the object.
    same_as: regulator

  - name: founded_by
    description: The subject was founded by the object.
    subject: ORGANIZATION
    same_as: founder
  - name: chief_executive
    description: The subject's chief executive is or was the object.
    same_as: ceo
  - name: chair
    description: The subject's chair is or was the object.
    same_as: chair
  - name: board_member
    description: The object sits or sat on the subject's board.
    same_as: board_member
  - name: executive
    description: The object is or was the subject's president, director or another top officer.
    same_as: leader
  - name: works_for
    description: The subject works or worked for the object.
    same_as: employer
  - name: job_title
    description: The subject holds or held the job title that is the object.
    same_as: position

  - name: founded_on
    description: The subject was founded on or in the object.
    subject: ORGANIZATION
    same_as: founding_date
    single_valued: true
  - name: founded_in
    description: The subject was founded in the place that is the object.
    same_as: founding_place
    single_valued: true
  - name: dissolved_on
    description: The subject was dissolved or closed on or in the object.
    subject: ORGANIZATION
    same_as: dissolution_date
    single_valued: true
  - name: headquarters
    description: The subject is based or has its head office in the object.
    same_as: headquarters
  - name: industry
    description: The subject's line of business is the object.
    same_as: industry
  - name: product
    description: The subject makes or sells the object.
    subject: ORGANIZATION
    same_as: [product, ^manufacturer, ^developer]
  - name: listed_on
    description: The subject's shares are listed on the object.
    same_as: stock_exchange
  - name: employees
    description: The subject's number of employees is the object.
    same_as: employees
  - name: revenue
    description: The subject's revenue is the object.
    same_as: revenue
  - name: website
    description: The subject's web address is the object.
    subject: ORGANIZATION
    same_as: website

  - name: spun_off_from
    description: The subject was spun off from the object as a company of its own.
    subject: ORGANIZATION
    object: ORGANIZATION
    examples:
      - "[Brisa](subject) was spun off from [Halden Foods](object) in 2004."
      - "[Norvik](object) spun out its chip unit, [Lumen Devices](subject)."
  - name: sued
    description: The subject took the object to court.
    subject: [ORGANIZATION, PERSON]
    object: [ORGANIZATION, PERSON]
    examples:
      - "[Norvik](subject) sued [Lumen Devices](object) over two patents."
      - "[Brisa](object) faces a lawsuit brought by [Halden Foods](subject)."
