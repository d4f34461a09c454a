# The entity types that an ontology's classes and datatypes stand for, by their local names in any letter case.
# A class that is not here takes the types of its nearest ancestor that is; with none, it says nothing of types.
# DBpedia gives Animal, the parent of Person, as the domain of birthPlace, spouse and the like.
PERSON: Person Human Animal FictionalCharacter Deity Family
ORGANIZATION: Organisation Organization Company Corporation Employer Group
PERSON ORGANIZATION: Agent MusicalArtist
GPE: PopulatedPlace Settlement City Country AdministrativeArea
GPE LOCATION: Region Island Continent
GPE LOCATION FACILITY: Place Location SpatialThing
LOCATION: NaturalPlace CelestialBody ProtectedArea Park WineRegion Landform StarCluster
FACILITY: ArchitecturalStructure CivicStructure Building Street Cemetery Garden Mine HistoricPlace
WORK: Work CreativeWork
WORK PRODUCT: Software
PRODUCT: Product Device MeanOfTransportation Vehicle Tank Browser
PRODUCT CONCEPT: Food ChemicalSubstance
EVENT: Event SportsSeason Pandemic
CONCEPT: >-
  Activity Algorithm AnatomicalStructure Award Biomolecule Cipher Colour Concept Currency Diploma Disease EthnicGroup
  Flag Language MedicalSpecialty Medicine Name PersonFunction Protocol Species TopicalConcept
  Amphibian Arachnid Bird Crustacean Fish Insect Mammal Mollusca Reptile
DATE: date dateTime gYear gYearMonth gMonthDay Year TimePeriod
NUMBER: integer int long decimal double float nonNegativeInteger positiveInteger Altitude Area Depth Population
TEXT: string langString anyURI boolean
