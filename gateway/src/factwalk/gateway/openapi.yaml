# Laid over the OpenAPI document that FastAPI generates. The tests send each example, and compare the answers.
paths:
  /extract:
    post:
      parameters: &options
        - {in: query, name: schema, schema: {type: string}}
        - {in: query, name: method, schema: {type: string, enum: [default, paper]}}
        - {in: query, name: min_confidence, schema: {type: number, minimum: 0, maximum: 1}}
        - {in: query, name: unasserted, schema: {type: boolean}}
        - {in: query, name: store, schema: {type: boolean}}
        - {in: query, name: id, schema: {type: string}, description: Of a raw or uploaded text.}
        - {in: query, name: date, schema: {type: string, format: date}, description: Of a raw or uploaded text.}
        - {in: query, name: text_column, schema: {type: string}, description: Of a table or of JSON records in a file.}
        - in: query
          name: input_format
          description: What a file is, where its name and its first bytes do not tell.
          schema: {type: string, enum: [text, markdown, json, jsonl, csv, tsv, html, xml, pdf, docx]}
      requestBody: &documents
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/OneDocument"
                - $ref: "#/components/schemas/Batch"
            examples:
              one:
                summary: One document
                value:
                  id: profile
                  text: Norvik Group is headquartered in Oslo.
                  date: "2024-04-22"
                  metadata: {source: Coast Wire}
              batch:
                summary: A batch, in Wikidata's terms, not stored
                value:
                  schema: wikidata
                  store: false
                  documents:
                    - text: Inês Carvalho was born in Porto. She married Tomas Lindqvist in 1989.
                    - {text: Renée Dufresne died in Halifax on Tuesday., date: "2024-03-07"}
              custom:
                summary: Your own schema, not stored
                value:
                  text: Norvik Group acquired Tidewater Mills in April 2024.
                  store: false
                  schema: &deals
                    name: deals
                    relations:
                      - name: acquired
                        description: The subject company bought the object company.
                        subject: [ORGANIZATION]
                        object: [ORGANIZATION]
          text/plain:
            schema: {type: string}
            example: Inês Carvalho was born in Porto on 14 March 1961.
          application/jsonl:
            schema:
              type: string
              description: 'One document a line, such as {"id": "wire-2", "text": "Tidewater Mills is in Halifax."}'
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "200":
          description: What became of each document. The example leaves out the inferred relations.
          content:
            application/json:
              example:
                documents:
                  - id: profile
                    schema: dbpedia
                    entities:
                      - id: e_3519193250b697916885a634
                        name: Norvik Group
                        type: ORGANIZATION
                        links: []
                        mentions: [{start: 0, end: 12, kind: name}]
                      - id: e_e354ec3d71127128b99d3f59
                        name: Oslo
                        type: GPE
                        links: ["https://sws.geonames.org/3143244/", "http://www.wikidata.org/entity/Q585"]
                        mentions: [{start: 33, end: 37, kind: name}]
                    relations:
                      - id: r_30c0e07d139c83451c3c7959
                        subject: {id: e_3519193250b697916885a634, name: Norvik Group, type: ORGANIZATION}
                        relation: dbo:headquarter
                        object: {id: e_e354ec3d71127128b99d3f59, name: Oslo, type: GPE}
                        confidence: 0.541
                        qualifiers: {}
                        evidence:
                          - &evidence
                            document: profile
                            start: 0
                            end: 38
                            text: Norvik Group is headquartered in Oslo.
                            subject: {start: 0, end: 12}
                            object: {start: 33, end: 37}
                            phrase: is headquartered in
                            context: {headquartered: 1.0, in: 1.0}
                            methods: [walk]
                    open_relations: []
                    notices: []
  /jobs:
    post:
      parameters: *options
      requestBody: *documents
      responses:
        "202":
          description: Every document is stored, and will be extracted.
          content:
            application/json:
              example:
                id: j_00000000002a5d41402abc4b
                status: queued
                schema: dbpedia
                created: "2024-04-22T09:30:00Z"
                total: 2
                done: 0
                failed: 0
                waiting: 2
  /relations/{id}:
    get:
      responses:
        "200":
          content:
            application/json:
              example:
                id: f_166d31b32f73d71360df6485
                schema: dbpedia
                subject: {id: c_64350e88545a28cdf0a9c429, name: Norvik Group, type: ORGANIZATION}
                relation: dbo:headquarter
                object: {id: c_ff424e7899f17aab4c93a361, name: Oslo, type: GPE}
                confidence: 0.541
                qualifiers: {}
                best: true
                support: 1
                evidence:
                  - <<: *evidence
                    statement: r_30c0e07d139c83451c3c7959
                    confidence: 0.541
                    date: "2024-04-22"
                    metadata: {source: Coast Wire}
                rivals: []
                next: null
  /schemas/{name}:
    put:
      requestBody:
        required: true
        content:
          application/json: &schema_body
            schema: {$ref: "#/components/schemas/Schema"}
            example: *deals
          application/yaml: *schema_body
