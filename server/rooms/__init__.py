"""Class games: a teacher's page, phones, and rooms in which people play among learners."""
