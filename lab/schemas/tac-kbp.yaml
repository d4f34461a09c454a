# What each slot means, in our words. The slots, their fillers and their inverses come from the task's own table.
org:alternate_names: The organization is also, or was formerly, called the object.
org:city_of_headquarters: The organization has its head office in the city.
org:country_of_headquarters: The organization has its head office in the country.
org:date_dissolved: The organization was dissolved on or in the object.
org:date_founded: The organization was founded on or in the object.
org:founded_by: The organization was founded by the object.
org:member_of: The organization is a member of the object, such as a league or an association.
org:members: The object, an organization or a country, is a member of the organization.
org:number_of_employees_members: The organization has that many employees or members.
org:parents: The organization is a subsidiary or division of the object.
org:political_religious_affiliation: The organization's ideology or religion is the object.
org:shareholders: The object holds shares in the organization.
org:stateorprovince_of_headquarters: The organization has its head office in the state or province.
org:subsidiaries: The object is a subsidiary or division of the organization.
org:top_members_employees: The object is or was a leader, top officer or board member of the organization.
org:website: The organization's web address is the object.
per:age: The person's age, now or at death, is the object.
per:alternate_names: The person is also, or was formerly, called the object.
per:cause_of_death: The person died of the object.
per:charges: The person was charged with or convicted of the object.
per:children: The object is a child of the person.
per:cities_of_residence: The person lives or lived in the city.
per:city_of_birth: The person was born in the city.
per:city_of_death: The person died in the city.
per:countries_of_residence: The person lives or lived in the country.
per:country_of_birth: The person was born in the country.
per:country_of_death: The person died in the country.
per:date_of_birth: The person was born on or in the object.
per:date_of_death: The person died on or in the object.
per:employee_or_member_of: The person works or worked for the object, or is or was its member.
per:origin: The person's nationality or ethnicity is the object.
per:other_family: The object is the person's kin, but no spouse, parent, child or sibling.
per:parents: The object is a parent of the person.
per:religion: The person's religion is the object.
per:schools_attended: The person studies or studied at the object.
per:siblings: The object is a brother or sister of the person.
per:spouse: The person is or was married to the object.
per:stateorprovince_of_birth: The person was born in the state or province.
per:stateorprovince_of_death: The person died in the state or province.
per:statesorprovinces_of_residence: The person lives or lived in the state or province.
per:title: The person holds or held the job title or trade that is the object.
