import { Component, type ComponentType, type FunctionComponent } from "preact";

/** Draws again only when a prop changes. Preact's own `memo` comes with all of React's quirks. */
export function memo<Props extends object>(Inner: FunctionComponent<Props>): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props): boolean {
      return (Object.keys(next) as (keyof Props)[]).some((key) => next[key] !== this.props[key]);
    }

    render() {
      return <Inner {...this.props} />;
    }
  };
}
