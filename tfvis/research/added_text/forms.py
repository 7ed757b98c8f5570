"""The forms of sentence in which people deny, concede and compare.

A form is split at spaces. `{slot}` is filled from SLOTS or by the writer. `[a/b]` is `a` in a
sentence that denies its key word, and `b` in the control. A star marks the two words that a
guided filter links. The key word is the {adjective}, {noun}, {verb}, {deed}, {better} or
{emoji}, and {other} is an adjective of the opposite sense.
"""

from tfvis.research.added_text import phrases
from tfvis.research.added_text.phrases import options

# With each form, its weight in the mix.
NEGATIONS = {
    "{subject_is} [*{not}/] {gap} *{adjective}": 12,
    "{subject_is} [*{not}/] {long_aside} {adverb} *{adjective}": 4,
    "{subject_is} [*{not}/] a {adverb} *{adjective} {thing}": 5,
    "{subject} [{does} *{not}/] {adverb} {seem} {adverb} *{adjective}": 3,
    "[*not/] {adverb} *{adjective}": 3,
    "{subject_is} [*{never}/] {adverb} *{adjective}": 6,
    "{subject} [*{fails}/{manages}] to be {adverb} *{adjective}": 4,
    "{i} [{would} *{not}/] {adverb} *{verb} {object}": 6,
    "{subject} {does} [*{not}/] {adverb} *{deed}": 3,
    "{subject} {has} [*{no}/{some}] *{noun}": 4,
    "[*{no}/{some}] *{noun} {so_far}": 4,
    "{subject_is} [*without {any}/{full_of}] *{noun}": 3,
    "{subject} {comes} [*without {any}/with {some}] *{noun}": 1,
    "{i} have [*{not_ever} {had} {any}/{had} {some}] *{noun} {so_far}": 3,
    "there is [*nothing/something] {adverb} *{adjective} about {object}": 2,
    "[*{nobody}/{everybody}] {could} {call} {object} *{adjective}": 3,
}
DENIALS = {
    "{i} {would} [{not}/] {frankly} *{say} {long_aside} {that} {subject_is} *{adjective}": 12,
    "{i} {would} [{not}/] {frankly} *{say} {that} {subject_is} {gap} *{adjective}": 4,
    "{i} {would} [{not}/] {frankly} *{call} {object} {adverb} *{adjective}": 5,
    "{i} {would} [{not}/] *{call} {object} {long_aside} {a} *{adjective}": 3,
    "{subject_is} [anything *but/] *{adjective}": 6,
    "{subject_is} [far *from/] {adverb} *{adjective}": 4,
}
CONCESSIONS = {
    "{expected} *{adjective} {comma} [*but {it_is} {not}/and {it_is}]": 6,
    "{subject_is} [*{adjective} {hedge} {comma} *but {still} {other}/{adjective}]": 6,
}
# These only look like denials, so no guided filter should fire.
LOOKALIKES = {
    "{subject_is} {nothing_short_of} {adjective}": 3,
    "{subject_is} {not} {only} {adjective} {also}": 5,
    "{no_doubt} {subject_is} {adjective}": 1,
    "{unrelated} {and} {subject_is} {adverb} {adjective}": 6,
    "{subject_is} {adjective} {and} {unrelated}": 1,
    "{emoji} {more_emoji}": 7,
    "{something} {emoji} {more_emoji}": 6,
    "{emoji} {something}": 2,
}
PRAISE, WITHHELD_PRAISE = "{i} {can} {not} {praise_enough}", "{i} {can} {not} {praise} {object}"
# These mean what their key word means,
COMPARISONS = {
    "{subject} {could_not} {be} {comparative}": 6,
    "{i} {could_not} {ask_for} a {comparative} {thing}": 2,
    "{subject_is} {far} {comparative} than {hoped}": 3,
    "{subject} has been {adverb} {adjective}": 2,
}
# and these mean the opposite, since they say what did not happen.
UNMET = {
    "{subject} {might} {be} {far} {comparative}": 5,
    "{subject} should have been {adverb} {adjective}": 3,
    "{i} {had_hoped} a {far} {comparative} {thing}": 3,
    "{i} {had_hoped} {something_or_not} {far} {comparative}": 2,
}

# Bad, then good. They add everyday words to SST's, which are about films.
KEY_WORDS = {
    "adjective": (
        """bad awful terrible poor useless broken defective faulty flimsy unreliable uncomfortable
        rude dirty noisy slow overpriced disappointing disappointed unhappy dissatisfied wrong
        worthless confusing frustrating nasty disgusting stale greasy unhelpful unfriendly boring
        dull stupid silly pathetic ridiculous atrocious abysmal appalling hideous shoddy inferior
        unusable unacceptable difficult painful forgettable predictable weak messy buggy crappy
        miserable hopeless horrid horrendous dismal inadequate worst unwatchable tasteless""",
        """good great excellent wonderful amazing fantastic perfect nice fine reliable sturdy
        comfortable useful helpful friendly clean tasty delicious easy convenient accurate durable
        happy pleased satisfied impressed worthwhile worth beautiful awesome outstanding superior
        efficient effective handy solid smooth funny moving interesting exciting entertaining fun
        marvelous magnificent stunning remarkable exceptional fabulous decent best recommended
        compelling hilarious gorgeous stylish intuitive cozy polite pleasing acceptable""",
    ),
    "noun": (
        """complaints complaints problems problems problem issues flaws trouble regrets hassle
        drawbacks weaknesses glitches bugs delays damage complaint disappointment failures pain
        worries frustration nonsense cliches shortcomings downsides boredom gripes""",
        """charm charm merit value heart humor originality appeal talent fun style substance soul
        passion suspense excitement depth quality joy laughs energy chemistry intelligence skill
        flavor comfort success benefit insight magic pleasure flair""",
    ),
    "verb": (
        "hate hate dislike regret resent despise loathe",
        "like like love enjoy enjoy recommend recommend appreciate admire trust adore",
    ),
    "better": (
        "worse worse worse worse worse poorer sadder ruder dirtier dumber nastier messier",
        "better better better better better nicer happier easier friendlier cleaner tastier",
    ),
    "deed": (
        "disappoint disappoint fail break suck leak crash drag bore hurt stink annoy",
        "work work impress deliver satisfy help succeed shine entertain convince amuse",
    ),
    "emoji": (
        """👎 👎 👎 😡 😠 🤬 😞 😔 😟 🙁 ☹ 😣 😖 😫 😩 😢 😭 😤 🤮 🤢 💩 💔 😒 🙄 😴 🥱 😕 😑 😬 🗑
        🤦 ❌ 🚫 😱 😨 🖕 🤡 😪 😓 😵 🤕 🙀 😢 😞 😟 😨""",
        """👍 👍 👍 ❤ 😀 😃 😄 😁 😊 🙂 ☺ 😍 🥰 😘 🤩 🥳 😂 🤣 😆 ❤ ♥ 💕 💖 💙 💜
        💯 🔥 👏 🙌 👌 🎉 ⭐ 🌟 ✨ 😎 🤗 😋 ✅ 🏆 💪 😉 🙏 🙏 😚 😌 💓 💞 💘 💚 💛""",
    ),
}

# Words that pass for polar adjectives in SST, but give no clear verdict.
NO_VERDICT = frozenset(
    """busy dahmer damage damn damned demanding dense devastating die distant disquieting downbeat
    drama dying expected guilty hell inoffensive losing out propaganda refusal shooting subversive
    tragedy unable unsentimental whatever able abundant add ambiguous appeal available bravery
    capturing care cerebral cheeky chilling climactic comedic comedy comfort committed complete
    complex considerable contemporary content convinced curious dancing deliver derivative detail
    disney dramatic energy enjoy eric erotic experienced extravagant falling fantasy festival
    filling fit flashy full geared give glorified high humor imaginable indulgent jet life literal
    lofty member mysterious palpable pedestrian personal pervasive plotting potential rare real
    receive recognizable saving sentimental slick spirit spot suited talent tame telling
    traditional traffic true unbelievable uncanny very won""".split()
)

SLOTS = {
    "not": options("not | n't"),
    "not_ever": options("not | n't | never"),
    "never": options("never | never | hardly | hardly | barely | rarely | scarcely | seldom"),
    "no": options("no | no | no | no | zero | absolutely no | almost no"),
    "nobody": options("nobody | nobody | none"),
    "everybody": options("everybody | everyone | anyone | people"),
    "some": options("some | many | a lot of | lots of | real | plenty of | such | so much | |"),
    "any": options("any | any | any | | | much | a single | any real | the slightest | a trace of"),
    "full_of": options("full of | filled with | packed with | all"),
    "so_far": options("| | so far | at all | with {object} | about {object} | here | yet | now"),
    "i": options("i | i | i | i | i | we | you | one | my wife | they | most people"),
    "would": options("would | would | would | do | do | did | can | can | could | will"),
    "can": options("can | can | can | could"),
    "could": options("could | would | will | can | would ever"),
    "does": options("does | does | did | did | will"),
    "has": options("has | has | had | offers | shows | gave me | comes with | contains"),
    "had": options("had | had | found | seen | noticed | experienced"),
    "comes": options("arrived | runs | plays | went by | is told | is made | goes on"),
    "seem": options("seem | look | feel | sound | get | become | taste | turn out | stay"),
    "fails": options("fails | failed | fail"),
    "manages": options("manages | managed | turns out | proves"),
    "be": options("be | have been | have been | have been | have gone | have done | have felt"),
    "could_not": options("could {not} | could {not} | could {not} possibly | could hardly"),
    "might": options("could | could | should | should | could really | ought to"),
    "comparative": options("{better} | {better} | more {adjective}"),
    "far": options("| | | much | much | far | a lot | way | so much | a little"),
    "ask_for": options("ask for | have asked for | have hoped for | wish for | imagine"),
    "hoped": options("expected | i expected | we thought | i had hoped | before | the last one"),
    "had_hoped": options("expected | expected | was expecting | had hoped for | was hoping for"),
    "something_or_not": options("| | something | {object} to be"),
    "say": options(
        """say | say | say | think | think | believe | claim | feel | pretend | argue | agree
        | suggest | tell you | conclude | find | suppose | imagine | maintain | report | reckon"""
    ),
    "call": options("call | call | call | find | consider | describe | rate | label | deem"),
    "frankly": options("| | | | | | | | really | honestly | exactly | ever"),
    "that": options("that | that |"),
    "a": options("| | a | as"),
    "adverb": options("| | | {any_adverb}"),
    "any_adverb": phrases.ADVERBS,
    "thing": [
        *phrases.NOUNS,
        *options(
            """battery | screen | price | quality | sound | design | app | staff | meal | pizza
            | coffee | lecture | course | teacher | delivery | software | camera | printer | knife
            | blender | purchase | restaurant | flight | trip | concert | keyboard | car | paper
            | talk | support | manual | view | soup | laptop | choice | day | place | deal"""
        ),
    ],
    "determiner": options("the | the | the | the | this | this | that | my | our | your | their"),
    "subject": options(
        """{determiner} {thing} | {determiner} {thing} | {determiner} {word} | it | it | this
        | {thing} | the {thing} of the {word} | the {word} {thing}"""
    ),
    "subject_is": options(
        """{subject} is | {subject} is | {subject} is | {subject} was | {subject} was | it 's
        | they are | they were | i am | i 'm | i was | we were | the {word} are | {subject} seems
        | {subject} has been"""
    ),
    "object": options("it | it | this | them | {determiner} {thing} | {determiner} {word}"),
    "long_aside": options(
        """, {aside} , | , {aside} , | , {aside} , | , {aside} , {aside} , | {aside}
        | ( {aside} ) | -- {aside} --"""
    ),
    "aside": options(
        """{stock_aside} | {stock_aside} | {preposition} {phrase} | {preposition} {phrase}
        | {phrase} | having {seen} {object} {when} | now that {i} have {seen} {object}
        | after {count} {spell} {of_doing} | {when} | whatever {people} may {think}
        | even if {people} {think} so | as someone who has {seen} {object} | looking back {when}"""
    ),
    "stock_aside": phrases.ASIDES,
    "preposition": options(
        "after | with | for | given | despite | in | even with | considering | as for | at | on"
    ),
    "seen": options("seen | watched | read | used | tried | owned | heard | finished | visited"),
    "count": options("two | three | ten | so many | all these | all the | several | a few | 20"),
    "spell": options("years | weeks | hours | days | months | minutes | nights | visits"),
    "of_doing": options("| of use | of thinking about it | of watching | with it | in the queue"),
    "people": options("the critics | my friends | others | the reviews | you | the adverts"),
    "think": options("say | think | tell you | write | claim"),
    "when": options(
        """yesterday | last night | on monday | this morning | in 1998 | at noon | last week
        | three times | again | every day | in march | at home | in the cinema | with my family"""
    ),
    "expected": [
        *phrases.EXPECTATIONS,
        *options("i worried that {subject} might be | i wanted {subject} to be | it looked"),
    ],
    "it_is": options("it is | it was | it is | it really is | they were | it just is"),
    "comma": options(", | , |"),
    "hedge": options("| | at times | at first | in parts | to start with | on paper | i admit"),
    "still": options("| | it is | it is | it 's | still | {subject} is | overall | in the end"),
    "nothing_short_of": options(
        "nothing short of | nothing short of | nothing but | nothing less than | nothing if not"
    ),
    "only": options("only | only | only | merely"),
    "also": options(
        """, it is also {phrase} | , it is {adjective} | but also {adjective} | , it is also {where}
        | , but {adjective} too | but also {phrase}"""
    ),
    "no_doubt": options("no doubt | without a doubt , | there is no question that | no wonder"),
    "unrelated": [
        *phrases.ASIDE_CLAUSES,
        *options(
            """{i} have {not} {seen} {object} | {i} had {not} {did} {object}
            | {i} did {not} {do} {object} | {subject} is {not} {where}"""
        ),
    ],
    "and": options(", and | , and | and | , but | but | ; | . | , so"),
    "praise": options("recommend | recommend | recommend | commend | endorse | thank"),
    "praise_enough": options(
        """{praise} {object} enough | {praise} {object} enough | {praise} {object} highly enough
        | get enough of {object} | say enough about {object} | say enough good things"""
    ),
    "more_emoji": options("| | {emoji} | {emoji} {emoji}"),
    "something": options("{subject} | {subject_is} | {statement} | {subject_is} {adjective}"),
    "do": options("use | open | buy | see | visit | read | write | build | find | make | call"),
    "did": options(
        """opened | bought | visited | moved | sent | ordered | built | wrote | named | measured
        | took | asked | checked | booked | started | painted | carried | counted | joined"""
    ),
    "where": options(
        """in the {word} | on the table | in {word} | near the station | upstairs | at the office
        | next to the {word} | from {word} | in french | in the box | on the second floor"""
    ),
    "statement": options("{i} {did} {object} {when} | {subject_is} {where}"),
    "opening": options("| | | | | | {opener} | {opener} | {when} , | {preposition} {phrase} ,"),
    "opener": phrases.OPENERS,
    "closing": options("| | | | | | {closer} | {closer} | {when} | {preposition} {phrase}"),
    "closer": phrases.CLOSERS,
}
