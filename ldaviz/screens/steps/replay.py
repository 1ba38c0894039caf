"""The figures and the headline of one step of the generative process."""

from collections.abc import Sequence

from ldaviz.figures.corpus.documents import DocumentStyle
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.formulas import render_log_joint, render_topic_value
from ldaviz.figures.generative.token_flow import draw_token_flow
from ldaviz.figures.labels import format_short_percent
from ldaviz.figures.simplex.mixtures import MAX_POINTS, Simplex
from ldaviz.markup import Content
from ldaviz.model.generating.draw_sequence import DrawSequence
from ldaviz.scenes.scene import Scene
from ldaviz.screens.shared import panels
from ldaviz.screens.shared.lazy_corpus import LazyCorpus


class Replay:
    """The state of the corpus of `scene` after `step` draws, or after its last."""

    def __init__(self, scene: Scene, step: int) -> None:
        self.scene, self.corpus = scene, LazyCorpus(scene)
        self.sequence = DrawSequence(scene.n_topics, self.corpus.lengths)
        self.step = min(step, self.sequence.last_step)
        self.draw = self.sequence.get_draw(self.step)
        self._doc = self.draw.doc or 0
        self._document = self.corpus.sample_documents(range(self._doc, self._doc + 1))

    def draw_token_flow(self) -> Figure:
        return draw_token_flow(self._document, self.draw, self.corpus.labels)

    def draw_simplex(self, corner_indices: Sequence[int]) -> Figure:
        """Draw the mixtures sampled so far."""
        mixture_count = self.sequence.count_draws(self.step)["theta"]
        simplex = Simplex(self.scene.n_topics, self.corpus.labels, Size(290, 210), corner_indices)
        log_theta = self.corpus.sample_log_theta(range(min(mixture_count, MAX_POINTS)))
        layers = [simplex.draw_points(log_theta)]
        if mixture_count > self._doc:
            layers.append(simplex.draw_selection(self._document.log_theta[0], self._doc))
        caption = "Each dot is a document’s θ."
        return simplex.build_figure(layers, caption, self._document.config.alpha)

    def render_log_joint(self) -> Figure:
        started = self.corpus.sample_documents(range(self._doc + 1))
        terms, increment = self.sequence.compute_running_terms(started, self.step)
        return render_log_joint(terms, started.config.fixed_variables, self.draw.term, increment)

    def draw_previous_document(self) -> Figure:
        docs = range(max(self._doc - 1, 0), self._doc)
        return panels.draw_documents(self.corpus, docs, DocumentStyle()).with_caption("")

    def describe_draw(self) -> Content:
        """Return a sentence on the latest draw, with its variable's indices and value."""
        scene, draw, doc_id = self.scene, self.draw, self._doc + 1
        if draw.position is not None:
            return self._describe_token(draw.position)
        match draw.term:
            case "phi":
                verb, topic_id = (
                    "draws its" if scene.draws_phi else "has fixed",
                    draw.drawn_topic_count,
                )
                return t"Topic {topic_id} {verb} word probabilities, φ<sub>{topic_id}</sub>."
            case "lengths":
                verb = "draws its" if scene.draws_lengths else "has the fixed"
                length = len(self._document.words)
                return t"Document {doc_id} {verb} length: N<sub>{doc_id}</sub> = {length}."
            case "theta":
                verb = "draws its" if scene.draws_theta else "has the fixed"
                return t"Document {doc_id} {verb} mixture, θ<sub>{doc_id}</sub>."
        return "Nothing is drawn yet. Press Play."

    def _describe_token(self, position: int) -> Content:
        document = self._document
        topic, word = int(document.topics[position]), int(document.words[position])
        if self.draw.term == "topics":
            event = t"Token {position + 1} draws topic {topic + 1}"
            symbol = t"θ<sub>{self._doc + 1},{topic + 1}</sub>"
            probability = document.theta[0, topic]
        else:
            label = self.corpus.labels.render_word(word)
            event = t"Topic {topic + 1} draws {label}"
            symbol = t"φ<sub>{topic + 1},{label}</sub>"
            probability = document.phi[topic, word]
        percent = format_short_percent(probability)
        equals_sign = "" if percent.startswith(("<", ">")) else "= "
        value = render_topic_value(t"{symbol} {equals_sign}{percent}", topic)
        return t"{event}, with probability {value}"
