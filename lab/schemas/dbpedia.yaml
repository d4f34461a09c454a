# What the ontology does not say of its properties.

single_valued: >-
  birthDate birthYear birthPlace deathDate deathYear deathPlace restingPlace foundingDate foundingYear formationDate
  formationYear foundationPlace dissolutionDate dissolutionYear father mother riverMouth
symmetric: spouse partner sibling relative mergedWith border twinTown twinCountry sisterStation friend colleague opponent
inverses: >-
  parent/child parentOrganisation/childOrganisation predecessor/successor previousWork/subsequentWork
  previousEvent/nextEvent influencedBy/influenced owner/owns doctoralAdvisor/doctoralStudent

# Untrained properties that prose states and that no trained one already names. No other is offered: the rest are
# identifiers, codes, table cells, properties that nothing uses, and synonyms or inverses of a mapped one.
described: >-
  acquirementDate anthem appointer architecturalStyle assembly assets beatifiedBy birthName broadcastArea budget builder
  canonizedBy capacity choreographer cinematography colleague commander commissioningDate completionDate cost
  costumeDesigner coverArtist currency decommissioningDate depth designer diameter diocese doctoralAdvisor draftTeam
  dynasty editing endowment engine executiveProducer firstAscentPerson floorCount friend fundedBy gameEngine garrison
  governmentType gross height heritageRegister highestPoint homeport hubAirport inflow ingredient knownFor
  languageFamily largestCity launchDate launchSite launchVehicle license maidenFlight maintainedBy marketCapitalisation
  material motto movement narrator nearestCity netIncome networth numberOfEpisodes numberOfLocations numberOfPages
  numberOfRooms numberOfSeasons numberOfStudents numberOfVisitors opponent outflow patronSaint photographer
  populationDensity portrayer presenter programmingLanguage recordedIn religiousOrder retirementDate routeEnd routeStart
  runningMate runtime salary sisterStation source splitFromParty spokenIn spokesperson stylisticOrigin symptom timeZone
  topSpeed translator treatment twinTown usedInWar voice weight width
