//! What biased locking keeps in the object's class.

use hotglass_trace::event::EventKind;
use hotglass_trace::mark_word::bias;
use yew::prelude::*;

use super::fields::row;
use super::subject::Subject;
use crate::scene::Scene;

/// `None` unless the object has a bias at some time.
pub fn card(scene: &Scene, subject: &Subject) -> Option<Html> {
    let id = subject.id.filter(|_| !scene.recording.mark_layout().is_lightweight())?;
    scene.index.object(id)?.lane.iter().find(|(_, mark)| bias::has_pattern(*mark))?;
    let name = &scene.recording.object(id)?.class;
    let (class, event) = (scene.state.class_bias(name), scene.event().map(|event| &event.kind));
    let is_biasable = bias::has_pattern(class.prototype);
    let in_bulk = matches!(event, Some(EventKind::PrototypeChanged { .. }));
    let counted = matches!(event, Some(EventKind::RevocationCounted { .. }));
    let fields = [
        (("prototype", "The header of each new instance"), class.prototype.to_string(), in_bulk),
        (
            ("biasable", "No longer, after a bulk revoke"),
            if is_biasable { "yes" } else { "no" }.to_owned(),
            in_bulk && !is_biasable,
        ),
        (
            ("epoch", "A bias of another epoch has lapsed"),
            bias::epoch(class.prototype).to_string(),
            in_bulk && is_biasable,
        ),
        (
            ("revocations", "By default the 20th is a bulk rebias, and the 40th a bulk revoke"),
            class.revocations.to_string(),
            counted,
        ),
    ];
    Some(html! {
        <section class="card monitor class-bias">
            <div class="card-title"><h2>{ format!("class {name}") }</h2></div>
            <dl>{ for fields.map(|(words, value, changed)| row(words, html! { <code>{ value }</code> }, changed, None)) }</dl>
        </section>
    })
}
