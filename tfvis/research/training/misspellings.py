"""Common slips in the training text, listed by a language model.

They get no vector of their own, so that the tokenizer reads each as the word that was meant.
"""

MISSPELLINGS = frozenset(
    """aaaand absolutly accomodate accomodation accomodations ahhhh alway aniversary anniversery
    appitizer atmostphere atomsphere awsome bartendar belive cafateria comming completly consistant
    contempoary cooridor craftmanship crouded definitley definitly defintely delicous diappointed
    dinenr disapointed disapointing disappoinment dissapointing dissapointment dissappointed
    dissappointment embarassing excellant exeptional existant fuuuuck greate happend helpfull
    incredile jewelery lmaoooo loooong mediocore menue mulitple nooo noooo nooooo noticable occured
    ohhh ohhhh ohhhhh ooooh plesantly reccommend receivrd recieve recieved recoommend rediculous
    resonable restuarant resturant retaineed sandwhich seperate seperately sevice sevral similiar
    soooooo sooooooo suprised suprisingly thier tripple uhhhh unbelieveable underwelming waaaaay
    waaaay waaay wayyy wayyyy withdrawl""".split()
)
