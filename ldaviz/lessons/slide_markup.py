"""The HTML of a slide, which the app, the published player and the handout share."""

from ldaviz.lessons.file.lesson import Answer, Question
from ldaviz.lessons.markdown import MarkdownRenderer, RenderedText
from ldaviz.lessons.playback import SlidePosition
from ldaviz.markup import Content, Markup, render_html
from ldaviz.ui.controls import Button, Menu, render_attributes, render_change_attribute
from ldaviz.ui.screen import ANSWER_LETTERS, NO_VOTE

_LONG_TEXT_LENGTH = 480  # characters, above which the font is smaller


def render_slide(text: Content, scene: Content, controls: Content, navigation: Content) -> Markup:
    """Return the layout of a slide: `text` beside `scene`, above a bar with the other two."""
    return render_html(
        t'<div class="slide"><div class="slide-body">{text}{scene}</div>'
        t'<footer class="slide-bar"><div class="slide-controls">{controls}</div>{navigation}'
        t"</footer></div>"
    )


def render_slide_text(
    position: SlidePosition, renderer: MarkdownRenderer, *, has_slider: bool = False
) -> Markup:
    """Return the title, the caption and the answers, and after a vote the reason."""
    slide, question = position.slide, position.slide.question
    title, caption = renderer.render_label(slide.title), renderer.render_block(slide.caption)
    texts = [title, caption]
    quiz: list[Content] = []
    if question:
        labels = [renderer.render_label(answer.text) for answer in question.answers]
        reason = renderer.render_block(question.reason)
        texts += [*labels, reason]  # measured before the vote too, so that the layout is stable
        buttons = [
            _create_answer_button(letter, answer, label, position.vote)
            for letter, answer, label in zip(ANSWER_LETTERS, question.answers, labels, strict=False)
        ]
        quiz.append(t'<div class="answers" role="group" aria-label="Answers">{buttons}</div>')
        if position.vote:
            needs_drag = has_slider and not question.then and not question.hides_scene
            prompt = t"<p><b>Now move the slider below, and see.</b></p>" if needs_drag else ""
            verdict = _format_verdict(question, position.vote)
            quiz.append(_render_reason(verdict, t"{reason}{prompt}"))
    is_long = sum(text.length for text in texts) > _LONG_TEXT_LENGTH
    min_width = max(text.min_width for text in texts)
    return render_html(
        t'<div class="slide-text{" long" if is_long else ""}" style="--min-width:{min_width:.1f}em"'
        t' aria-live="polite"><h1>{title}</h1><div class="prose">{caption}</div>{quiz}</div>'
    )


def render_solution(title: str, question: Question, renderer: MarkdownRenderer) -> Markup:
    """Return the correct answer and the reason, for the end of a handout."""
    correct = (
        t"{letter}: {renderer.render_label(answer.text)}"
        for letter, answer in zip(ANSWER_LETTERS.upper(), question.answers, strict=False)
        if answer.is_correct
    )
    reason = _render_reason(t"{correct}", renderer.render_block(question.reason))
    return render_html(
        t'<div class="slide-text"><h1>{renderer.render_label(title)}</h1>{reason}</div>'
    )


def render_slide_navigation(
    position: SlidePosition, renderer: MarkdownRenderer, *menu_items: Content
) -> Markup:
    """Return Back, the menu of `menu_items` and all slides, and Reveal or Next."""
    lesson, number = position.lesson, position.number
    contents = (
        t"<button {render_change_attribute({'slide': item_number})}"
        t"{render_attributes({'aria-current': item_number == number and 'step'})}>"
        t"{item_number}. {renderer.render_label(slide.title)}</button>"
        for item_number, slide in enumerate(lesson.slides, 1)
    )
    title = t"<b>{renderer.render_label(lesson.title)}</b>"
    menu = Menu(f"{number} of {len(lesson.slides)}", title, *menu_items, *contents)
    back = Button("back-slide", "‹ Back", {"slide": number - 1} if number > 1 else None)
    if position.is_awaiting_vote:
        forward = Button("next-slide", "Reveal", {"vote": NO_VOTE}, {"data-votes": True})
    elif number < len(lesson.slides):
        forward = Button("next-slide", "Next ›", {"slide": number + 1})
    else:
        forward = Button("next-slide", "The end", None)
    return render_html(
        t'<nav class="slide-navigation" aria-label="Slides">{back}{menu}{forward}</nav>'
    )


def _create_answer_button(letter: str, answer: Answer, text: RenderedText, vote: str) -> Button:
    key, label = f"vote-{letter}", t"<b>{letter.upper()}</b> <span>{text}</span>"
    if not vote:
        return Button(key, label, {"vote": letter}, {"data-votes": True})
    if answer.is_correct:
        return Button(key, t"{label} <b>✓</b>", None, {"class": "correct"})
    if letter == vote:
        return Button(key, t"{label} <b>✗</b>", None, {"class": "incorrect"})
    return Button(key, label, None, {"class": "unselected"})


def _format_verdict(question: Question, vote: str) -> str:
    pairs = zip(ANSWER_LETTERS, question.answers, strict=False)
    correct_letters = [letter for letter, answer in pairs if answer.is_correct]
    if not correct_letters:  # in an incomplete draft
        return ""
    if vote in correct_letters:
        return "Right."
    return f"{'It' if vote == NO_VOTE else 'Not quite: it'} is {correct_letters[0].upper()}."


def _render_reason(verdict: Content, reason: Content) -> Content:
    return t'<div class="prose reason"><b class="lead-in">{verdict}</b> {reason}</div>'
