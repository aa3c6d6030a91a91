"""The least that Streamlit can do: a component that gets its own number back."""

import streamlit as st

SCRIPT = """
export default function ({ data, parentElement, setStateValue }) {
  const button = parentElement.querySelector("button");
  button.textContent = data;
  button.ariaBusy = "false";
  button.onpointerdown = () => {
    button.ariaBusy = "true";
    setStateValue("number", data + 1);
  };
}
"""

echo = st.components.v2.component(
    "echo", html='<button role="application"></button>', js=SCRIPT, isolate_styles=False
)
echo(key="echo", data=st.session_state.get("echo", {}).get("number", 0))
