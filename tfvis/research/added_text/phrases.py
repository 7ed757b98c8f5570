"""The building blocks of generated negations."""


def options(text: str) -> list[str]:
    return [entry.strip() for entry in text.split("|")]


NOUNS = options(
    """film | movie | story | plot | acting | script | cast | ending | dialogue | book | show
    | picture | sequel | direction | writing | music | performance | result | comedy | drama
    | thriller | idea | premise | production | camera work | editing | lead actor | series | novel
    | food | service | hotel | room | phone | product | game | play | album | experience | score
    | screenplay | remake | second half | whole thing | pacing | humor | director | work | piece"""
)
DETERMINERS = options("the | the | the | this | this | that | his | her | their | its | the new")
PRONOUNS = options("it | it | this | that | he | she |")
LINKS = options("is | is | is | is | was | was | 's")

ADVERBS = options(
    """very | so | that | too | really | even | quite | exactly | particularly | entirely | always
    | actually | truly | at all | all that | nearly as | as | remotely | terribly | necessarily
    | completely | totally | generally | usually | often | simply | just | rather | the least bit
    | even remotely | very very | in any way | in the least | even a little | even slightly | ever
    | nearly so | all that very | exactly what you would call | what i would call | honestly
    | extremely | genuinely | fully | still | also | much | a bit | sufficiently | overall"""
)
ASIDES = options(
    """in my opinion | in my view | i think | to be honest | for me | in the end | after all
    | of course | by any means | by any measure | at least to me | i must say | it seems | however
    | you know | all things considered | as far as i can tell | to my mind | in fact | honestly
    | i have to say | i would say | let us be clear | at the end of the day | for the most part
    | from start to finish | as it happens | it must be said | to be fair | believe me | this time
    | for all that | in this case | whatever they say | as you may have heard | at times | then
    | according to my friends | as a whole | if i am honest | on balance | mind you | i admit
    | by any stretch of the imagination | for a moment | when you think about it | to my surprise"""
)
OPENERS = options(
    """i think | overall , | in the end , | i thought | well , | and | but | honestly , | for me ,
    | i found that | to be honest , | all in all , | they say | in my opinion , | so"""
)
CLOSERS = options(
    """at all | to watch | either | this time | for me | , i think | to me | in the end | overall
    | as a whole | , really | for adults | at any point | , you know | here | today"""
)

# A negator that says nothing about the adjective beside it.
ASIDE_CLAUSES = options(
    """i did {not} read the book | i have {not} seen the original | it is {not} a {noun}
    | i do {not} know the director | we did {not} sit at the front | i was {not} there on friday
    | the {noun} is {not} in english | i am {not} a critic | it is {not} set in paris
    | my wife did {not} come | i had {not} heard of it | it is {not} for children
    | i do {not} know why | they did {not} {word} | it is {not} about the {word}
    | the {noun} is {not} long | it is {not} {word} | i have {not} been to the {word}
    | she is {not} in it | we had {not} eaten | believe it or {not} | i could {not} tell you why"""
)
JOINS = options(", and | , but | , but | and | but | ; | . | , yet | , though")

OPINIONS = options(
    """i do {not} think | i would {not} say | i can {not} say | i do {not} believe
    | i could {not} say | i did {not} think | i will {not} pretend | we can {not} say
    | i do {not} feel | i can {not} claim | i did {not} feel | you could {not} argue"""
)
EXPECTATIONS = options(
    """i expected {subject} to be | i thought {subject} would be | they said {subject} was
    | i was told that {subject} would be | {subject} was supposed to be | {subject} could have been
    | i assumed {subject} would be | {subject} should have been | {subject} looked like it would be
    | i was afraid that {subject} would be | i hoped that {subject} would be | {subject} sounds"""
)
DENIALS = options(
    """but it is not | but it is n't | but it was n't | but it was not | but it 's not | it is n't
    | and it is not | yet it never is | but it really is n't | it was not"""
)
CONFIRMATIONS = options(
    "and it is | and it was | and it really is | and so it is | and indeed it is"
)
