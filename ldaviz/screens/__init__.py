"""One package per screen. The navigation and the tests of every page derive from this list."""

from ldaviz.lessons.router import LessonRouter
from ldaviz.screens.glossary import Glossary
from ldaviz.screens.how_many_topics import HowManyTopics
from ldaviz.screens.lessons import Lessons
from ldaviz.screens.models import FixedMixtures, FullLda, VaryingLength, VaryingMixtures
from ldaviz.screens.posterior import Posterior
from ldaviz.screens.practice import Practice
from ldaviz.screens.priors import Priors
from ldaviz.screens.recover import Recover
from ldaviz.screens.start import Start
from ldaviz.screens.steps import StepByStep
from ldaviz.screens.why_lda import WhyLda
from ldaviz.screens.your_data import YourData

SITE = LessonRouter(
    [
        Start,
        FixedMixtures,
        VaryingLength,
        VaryingMixtures,
        FullLda,
        StepByStep,
        Priors,
        WhyLda,
        Glossary,
        Posterior,
        Recover,
        HowManyTopics,
        YourData,
        Lessons,
        Practice,
    ]
)
