//! Intel or AT&T, for every listing on the screen.

use hotglass_trace::x86::Syntax;
use yew::prelude::*;

use crate::player::{Action, on, use_player};
use crate::widgets::Choice;

const SYNTAXES: [(Syntax, &str); 2] = [(Syntax::Intel, "Intel"), (Syntax::Att, "AT&T")];

#[component]
pub fn SyntaxChoice() -> Html {
    let player = use_player();
    html! {
        <Choice class="small" label="Assembly syntax" options={SYNTAXES.map(|(_, name)| name.to_owned()).to_vec()}
            chosen={usize::from(player.syntax == Syntax::Att)} choose={on(&player, |chosen: usize| Action::SetSyntax(SYNTAXES[chosen].0))} />
    }
}
