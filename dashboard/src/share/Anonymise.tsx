import { Option } from "../ui/Option";

export function Anonymise(props: { isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <Option name="Anonymise" {...props}>
      Replaces secrets, emails, phones, cards, user ids, authors and your own patterns. People's names and street
      addresses in free text stay.
    </Option>
  );
}
