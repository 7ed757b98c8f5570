"""What the paper claims, and what we found. The tests hold every figure here to the results."""

from typing import Literal, NamedTuple


class Part(NamedTuple):
    """In Markdown."""

    title: str
    claim: str
    outcome: Literal["Partly reproduced", "Not reproduced here", "Can't tell", "Our finding"]
    verdict: str
    details: str


PARTS = {
    "figure5": Part(
        "Figure 5: taps that follow a phrase",
        "In TF-DCNN, the most active filter moves its taps to skip words. It reads "
        "*more … than* in one sentence, and *but … ADJECTIVE* across two different gaps.",
        "Partly reproduced",
        "Filter 38 reads “but … ADJECTIVE” across both gaps, but it is not the most active, and "
        "none captures “more … than”.",
        "The model is `sst2-tf-dcnn-paper`: the paper's network and offset predictor, trained on "
        "SST-2 alone. The three sentences are the paper's, and are in SST's train split.\n\n"
        "The best link has the largest part in the joint effect, among the filters that read both "
        "words with a moved tap. In (a) it is a filter that the two words silence. No joint effect "
        "here is above 0.34 log-odds, and we ask for 0.5 before we say that two words act "
        "together. So taps do land where the paper says, but the answers hardly depend on it. "
        "Filter 21 does read “more … than” in other sentences, as its card in Filter shapes shows.",
    ),
    "but": Part(
        "The “but” filter, on sentences that it never met",
        "One filter learns the structure *but … ADJECTIVE*, however many words lie between. Our "
        "candidate is filter 38. Picking one filter of 64 to fit two sentences proves little, so "
        "we counted on SST-2's test split.",
        "Partly reproduced",
        "Filter 38 did learn “but … praise”, but reads “but …” in only 27 of 237 new sentences "
        "with “but”, and “is …” just as often.",
        "The count alone shows little. Some filter reads “but …” in 144 of the 237 sentences, but "
        "so does some filter of an untrained network in 102, and its best one in 22.\n\n"
        "What was learned is the second word. It is a word of praise in 16 of filter 38's 27 "
        "sentences, against 4 of the untrained filter's 22. The two words act together in 5 of "
        "filter 38's sentences, and in none of the untrained filter's.",
    ),
    "figure6": Part(
        "Figure 6: the shapes that filters learn",
        "Static taps settle into new shapes. They spread out in the low layer, to read longer "
        "phrases, and stay near their regular places in the high layer.",
        "Not reproduced here",
        "conv1's filters do not spread (−0.09 ± 0.14 positions), and conv2's taps move further: "
        "0.85 positions against 0.25.",
        "As in the paper, (a) has two filters from each layer of TF-DCNN, here the first two, and "
        "(b) has four of TF-MCCNN's, drawn at random. Every offset started at zero and had no "
        "limit. A filter's *span* runs from its first static tap to its last. It changed by +0.24 "
        "± 0.40 in conv2, and conv1's change less conv2's is −0.33 ± 0.42, with a 95% interval "
        "over filters.\n\n"
        "That is one model. Over the 25 runs of TF-DCNN in Table 2, whose static step is the "
        "paper's smaller one, conv1's change less conv2's is +0.00 ± 0.02.",
    ),
    "table2": Part(
        "Table 2: accuracy on nine datasets",
        "Each transformable network beats its *plain twin*, the same network with taps that cannot "
        "move: by 1.2 points on average for TF-DCNN, and by 1.6 for TF-MCCNN.",
        "Not reproduced here",
        "We match its accuracy, but so do the twins: the gain is −0.3 ± 0.7 points for TF-DCNN, "
        "and −0.3 ± 0.5 for TF-MCCNN.",
        "Our two TF networks average 82.2%, and the paper's 82.4%. There are 283 runs in all: 208 "
        "of the tuned networks, with three seeds on each dataset but IMDB, and 75 for the rows "
        "marked †. A network and its twin share every setting, chosen on dev splits. Our word "
        "vectors and optimiser are not the paper's, so this rules out neither a smaller gain nor a "
        "gain in the paper's own set-up.",
    ),
    "table3": Part(
        "Table 3: which part helps",
        "On four sets of product reviews, moving taps and moving pooling each help. Taps help most "
        "in the first layer, and the gain levels off at 20 transformable filters.",
        "Can't tell",
        "No part shows a gain, but for most the test sets are too small to rule out the paper's. "
        "Its gain from 20 filters, 2.4 points, is ruled out (−0.7 ± 1.0).",
        "The paper does not say how a DCNN's last pooling layer reaches its classifier. Ours takes "
        "the maxima of three chunks, which did best on dev. Moving pooling was also tried with one "
        "maximum and with the mean, and did not help with either.",
    ),
    "scope": Part(
        "Beyond the paper: when moving taps do help",
        "“The plot is *not* … dull, and the cast is … witty” is positive. Move “not” to the other "
        "clause, and the same words are negative. A network must tie “not” to its own adjective, "
        "across a gap that we widen. We call this the *scope task*.",
        "Our finding",
        "On longer gaps, one plain layer gets 50%, the paper's moving taps 68% "
        "and our pointer 97%; but two plain layers, or a BiLSTM, get 100%.",
        "The *pointer* is our own offset predictor, which lets each tap pick a word to go to. The "
        "app's default model uses it. Every network trains on the same generated sentences, with "
        "gaps of up to 6 tokens, and is tested on other words. The text is generated, so this "
        "shows what each network can learn, and not how often real text needs it.",
    ),
}
