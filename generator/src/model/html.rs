//! The models' HTML documentation, as plain text.

/// Paragraphs are parted by an empty line, and a list's items start with a dash.
pub(super) fn plain_text(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    // What goes before the next word: nothing, a space or a break.
    let mut gap = "";
    let mut pieces = html.split('<');
    push_words(&mut text, &mut gap, pieces.next().unwrap_or_default());
    for piece in pieces {
        let is_tag = piece.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        let Some((tag, after)) = piece.split_once('>').filter(|_| is_tag) else {
            push_words(&mut text, &mut gap, &format!("<{piece}"));
            continue;
        };
        match tag {
            "li" | "dt" => gap = ITEM,
            "/ul" | "/ol" | "/dl" => gap = PARAGRAPH,
            "p" | "/p" | "br" | "br/" | "dd" if gap != ITEM => gap = PARAGRAPH,
            _ => {}
        }
        push_words(&mut text, &mut gap, after);
    }
    if text.contains('&') {
        for (entity, character) in ENTITIES {
            text = text.replace(entity, character);
        }
    }
    text
}

const PARAGRAPH: &str = "\n\n";
const ITEM: &str = "\n- ";
/// `&amp;` is last, so that nothing is decoded twice.
const ENTITIES: [(&str, &str); 7] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&#39;", "'"), ("&nbsp;", " "), ("&amp;", "&")];

fn push_words(text: &mut String, gap: &mut &'static str, piece: &str) {
    let words = piece.trim_ascii();
    if gap.is_empty() && piece.trim_ascii_start().len() < piece.len() {
        *gap = " ";
    }
    if words.is_empty() {
        return;
    }
    text.push_str(if text.is_empty() { gap.trim_start() } else { gap });
    // Most text has single spaces only, and copying it whole is far quicker than word by word.
    if words.contains('\n') || words.contains("  ") {
        text.push_str(&words.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    } else {
        text.push_str(words);
    }
    *gap = if piece.trim_ascii_end().len() < piece.len() { " " } else { "" };
}

#[cfg(test)]
mod tests {
    use super::plain_text;

    #[test]
    fn markup_becomes_paragraphs_and_items() {
        let html = "<p>One <code>two</code>,\n  three.</p> <ul> <li> <p>a &lt; b</p> </li> <li> <p>c</p> </li> </ul> <p>End</p>";
        assert_eq!(plain_text(html), "One two, three.\n- a < b\n- c\n\nEnd");
    }

    #[test]
    fn text_that_is_not_markup_stays() {
        assert_eq!(plain_text("1 < 2 &amp;lt; é <"), "1 < 2 &lt; é <");
    }
}
