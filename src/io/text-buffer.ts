const SIZE = 2 ** 14;

/** Gathers short strings into pieces that are worth a write. */
export class TextBuffer {
  private readonly emit: (text: string) => void;
  private text = "";

  constructor(emit: (text: string) => void) {
    this.emit = emit;
  }

  add(text: string): void {
    this.text += text;
    if (this.text.length > SIZE) this.flush();
  }

  flush(): void {
    if (this.text !== "") this.emit(this.text);
    this.text = "";
  }
}
