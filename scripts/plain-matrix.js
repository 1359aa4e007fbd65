/** Stands in for ml-matrix's Matrix, with only what its eigen and singular value decompositions ask of one. */
export default class Matrix {
  constructor(rows, columns, data = Array.from({ length: rows }, () => new Float64Array(columns))) {
    this.rows = rows;
    this.columns = columns;
    this.data = data;
  }

  static checkMatrix(rows) {
    return new Matrix(rows.length, rows[0].length, rows);
  }

  get(row, column) {
    return this.data[row][column];
  }

  set(row, column, value) {
    this.data[row][column] = value;
  }

  isEmpty() {
    return this.rows === 0 || this.columns === 0;
  }

  isSquare() {
    return this.rows === this.columns;
  }

  transpose() {
    const result = new Matrix(this.columns, this.rows);
    for (let row = 0; row < this.rows; row++) {
      for (let column = 0; column < this.columns; column++) result.data[column][row] = this.data[row][column];
    }
    return result;
  }
}
