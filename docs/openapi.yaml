openapi: 3.1.0
info:
  title: jorl
  version: "1"
  description: >-
    Links the places in posts to coordinates, and other names to Wikipedia. On AWS each request is
    signed with Signature Version 4, and API Gateway itself answers 403 and 429. A field that is
    null counts as absent; an unknown field at the top of a request is refused.
servers:
  - url: http://127.0.0.1:8000
paths:
  /link:
    post:
      operationId: link
      summary: Link the places in one post, or in a batch.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LinkRequest"}
            example: {text: "flooding in #Houston"}
      responses: &answers
        "200":
          description: One result, or one for each post of the batch, in order.
          content:
            application/json:
              schema:
                required: [model_version]
                properties:
                  model_version: {type: string}
                oneOf:
                  - $ref: "#/components/schemas/Result"
                  - type: object
                    required: [results]
                    properties:
                      results: {type: array, items: {$ref: "#/components/schemas/Result"}}
        "400": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal", description: No knowledge base is published.}
        "413":
          $ref: "#/components/responses/Refusal"
          description: Over 1,000,000 bytes or 1,000 posts, or a reply over 5.5 MB or 20 seconds.
        "503": {$ref: "#/components/responses/Refusal", description: No published version has loaded.}
  /entities:
    post:
      operationId: entities
      summary: Link named entities to Wikipedia. `model_version` is that of the knowledge base.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EntitiesRequest"}
            example: {text: Obama flew to London}
      responses: *answers
  /model:
    get:
      operationId: model
      summary: The version being served, and the limits.
      responses:
        "200":
          description: The version.
          content:
            application/json:
              schema:
                type: object
                required: [model_version, format_version, limits]
                properties:
                  model_version: {type: string}
                  format_version: {type: integer}
                  limits: {type: object, additionalProperties: {type: integer}}
        "503": {$ref: "#/components/responses/Refusal", description: No published version has loaded.}
components:
  responses:
    Refusal:
      description: The cause.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Text:
      description: The body's limit of 1,000,000 bytes is reached first.
      type: string
      maxLength: 1000000
    Point:
      description: Latitude, then longitude.
      type: array
      minItems: 2
      maxItems: 2
      prefixItems:
        - {type: number, minimum: -90, maximum: 90}
        - {type: number, minimum: -180, maximum: 180}
    Area:
      oneOf:
        - description: An ISO 3166 code, a name, a row's id, or a box as "W,S,E,N".
          type: string
          examples: [US, US-TX, "Harris County, Texas"]
        - description: West, south, east and north, in degrees.
          type: array
          minItems: 4
          maxItems: 4
          items: {type: number, minimum: -180, maximum: 180}
    Post:
      type: object
      required: [text]
      properties:
        text: {$ref: "#/components/schemas/Text"}
        id: {type: [string, number]}
        near:
          description: A point; or a name, where the post is the whole request to /link.
          oneOf: [$ref: "#/components/schemas/Point", type: string]
        context:
          description: The author's other posts. At most the first 25,000 characters of each are read.
          type: array
          maxItems: 20
          items: {$ref: "#/components/schemas/Text"}
        author: {type: string}
        time: {type: string}
        display_names: {type: object, additionalProperties: {type: string}}
        lang:
          description: The platform's language tag, as a hint. An unknown one is ignored.
          type: string
    Request:
      type: object
      properties:
        min_confidence: {type: number, minimum: 0, maximum: 1, default: 0}
        alternatives: {type: integer, minimum: 0, maximum: 20, default: 0}
      oneOf:
        - $ref: "#/components/schemas/Post"
        - required: [posts]
          properties:
            posts:
              type: array
              maxItems: 1000
              items:
                oneOf: [$ref: "#/components/schemas/Text", $ref: "#/components/schemas/Post"]
    LinkRequest:
      allOf: [$ref: "#/components/schemas/Request"]
      properties:
        near:
          description: >-
            Favours places close to a point, or to a place given by name or id. An unknown or
            ambiguous name gives 400, with the choices. The posts of a batch take only points.
          oneOf: [$ref: "#/components/schemas/Point", {type: string, examples: ["Moore, Oklahoma"]}]
        within:
          description: >-
            Allows links only inside this area, or any of these. An unknown or ambiguous one
            gives 400, with the choices. So does `within` inside a post of a batch.
          oneOf:
            - $ref: "#/components/schemas/Area"
            - {type: array, maxItems: 60, items: {$ref: "#/components/schemas/Area"}}
        language:
          description: >-
            Reads every post as this language, in place of detecting it. An unknown code gives 400,
            with the choices. Inside a post of a batch it is only a hint, like `lang`.
          type: string
          examples: [es, pt-BR]
        locate:
          description: Also gives each result a `location`.
          type: boolean
          default: false
        max_radius:
          description: >-
            Leaves out each mention and location whose radius is over this many km. Inside a post
            of a batch it gives 400.
          type: number
          exclusiveMinimum: 0
    EntitiesRequest:
      allOf: [$ref: "#/components/schemas/Request"]
      properties:
        method: {enum: [prior, local, graph, kore]}
    Result:
      type: object
      required: [id, text, mentions]
      properties:
        id: {type: [string, "null"]}
        text: {type: string}
        mentions: {type: array, items: {$ref: "#/components/schemas/Mention"}}
        error: {type: string, description: Why this post of a batch was refused.}
        author: {type: string}
        time: {type: string}
        near: {$ref: "#/components/schemas/Point"}
        location:
          description: Only with `locate`. Null where the post tells no one spot, or was refused.
          oneOf: [$ref: "#/components/schemas/Location", type: "null"]
    Location:
      description: The spot that a post is about, and the span of the words that tell it.
      type: object
      required: [lat, lon, radius_km, start, end, method]
      properties:
        lat: {type: number, minimum: -90, maximum: 90}
        lon: {type: number, minimum: -180, maximum: 180}
        radius_km: {type: number, exclusiveMinimum: 0}
        start: {type: integer, description: In code points.}
        end: {type: integer}
        method: {enum: [place, offset, between, junction, coordinates]}
    Mention:
      type: object
      required: [start, end, text, confidence, link]
      properties:
        start: {type: integer, description: In code points.}
        end: {type: integer}
        text: {type: string}
        confidence: {type: number, minimum: 0, maximum: 1}
        link: {oneOf: [$ref: "#/components/schemas/Link", type: "null"]}
        type: {enum: [PERSON, LOCATION, ORGANIZATION, MISC]}
        alternatives:
          type: array
          items:
            type: object
            required: [confidence, link]
            properties:
              confidence: {type: number}
              link: {$ref: "#/components/schemas/Link"}
    Link:
      description: A place has kind, country, lat and lon. An entity has a url, and lat and lon if it is a known place.
      type: object
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string}
        kind: {type: string}
        country: {type: [string, "null"]}
        lat: {type: number}
        lon: {type: number}
        address: {type: string}
        categories: {type: array, items: {type: string}}
        country_name: {type: string}
        admin1: {type: string, description: "The state or province that holds it, or that it is."}
        admin2: {type: string, description: "The county or district that holds it, or that it is."}
        admin1_code: {type: string, description: "ISO 3166-2, such as US-ME."}
        admin2_code: {type: string, description: "A US county's FIPS code, of five digits."}
        radius_km: {type: number, description: Of a circle that roughly covers the place.}
        url: {type: [string, "null"], description: Null for an added entity that has none.}
