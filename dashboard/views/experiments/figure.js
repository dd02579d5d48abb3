// Streamlit's own HTML element strips SVG. The markup comes from elements that escape all text.
export default function ({ data, parentElement }) {
  parentElement.querySelector(".drawing").innerHTML = data;
}
