// Forms for the differential suite.

/** The inside of a form, for each kind of field. */
export const FIELDS = {
  text: `<input name=a><input name=b type=email required><input name=c type=search><input name=d type=tel>
    <input name=e type=url><input name=f type=password><input name=g type=nonsense><textarea name=h required></textarea>`,
  patterns: `<input name=a pattern="[a-z]+"><input name=b pattern="("><input name=c pattern="[\\w-]"><input name=d pattern="">
    <textarea name=e pattern=x></textarea><input name=f type=number pattern="\\d"><input name=g type=date pattern=x>
    <input name=h type=range pattern=x><input name=i minlength=2 maxlength=5 placeholder=p title=t value=v>`,
  numbers: `<input name=a type=number><input name=b type=number min=1 max=9 step=2><input name=c type=number step=ANY>
    <input name=d type=number min=0.3 step=0.1><input name=e type=number value=0.5><input name=f type=number step=-1 min=x max="">
    <input name=g type=number min=9 max=1><input name=h type=number min=-4 step=2 max=1e3 required>
    <input name=i type=number min=" 1" max="0x10"><input name=j type=number min="+1" max="5." step=".5">`,
  ranges: `<input name=a type=range><input name=b type=range min=5 max=50 step=10><input name=c type=range step=any>
    <input name=d type=range min=200><input name=e type=range value=2.5 required>`,
  times: `<input name=a type=date min=2020-01-01><label>Day <input name=b type=date required></label><input name=c type=month>
    <input name=d type=week><input name=e type=time><input name=f type=time step=1><input name=g type=time step=0.5>
    <input name=h type=time step=any><input name=i type=datetime-local><input name=j type=datetime-local step=30>
    <input name=k type=datetime-local step=0.01><input name=l type=color required>`,
  selects: `<label>Size <select name=a required><option value="">Pick<option value=s> Small  one <optgroup label=G><option disabled>L</select></label>
    <select name=b multiple><option>x<option value=y label=Why><option value=z></select><select name=c></select>`,
  checkboxes: `<label><input name=a type=checkbox required> Agree</label>
    <fieldset toolparamdescription=Extras><legend>Legend</legend><label><input name=b[] type=checkbox value=x toolparamdescription=own> Ex</label>
    <fieldset toolparamdescription=Inner><input name=b[] type=checkbox required></fieldset></fieldset>`,
  radios: `<fieldset toolparamdescription=Outer><fieldset><label><input name=a type=radio value=x> Ex</label><input name=a type=radio value=y required></fieldset></fieldset>
    <label><input name=b type=radio value=only> Only</label><input name=c type=radio value=1 toolparamdescription=own><input name=c type=radio value=2 disabled><input name=c type=radio value=3>`,
  descriptions: `<label for=d1> One <b>bold</b><!-- no --> </label><input id=d1 name=a><label for=d1>Two</label>
    <label>Label <input name=b toolparamdescription=Own toolparamtitle=Title></label><input name=c aria-description=Aria aria-label=No>
    <label>Before <textarea name=d>text</textarea> after <button type=button>b</button></label><label> <input name=e aria-description=Aria></label>
    <fieldset toolparamdescription=Set><input name=f></fieldset><label for=d2></label><label for=d2></label><input id=d2 name=g>`,
  leftOut: `<input name=a type=hidden><input name=b disabled><input name=c readonly><fieldset disabled><input name=d></fieldset><input>
    <input name=e type=file><input name=f type=submit><input name=g type=reset><button name=h></button><output name=i></output>
    <input name=j><input name=j><input name=k type=hidden><input name=k type=checkbox><input name=l type=radio><input name=l>
    <input name=m type=checkbox readonly><select name=n readonly></select><input name=o type=image><input name=p hidden>
    <input name=q disabled><input name=q><object name=r></object><input name=r><input name=s type=range readonly><input name=u type=color readonly><input name=v type=date readonly><textarea name=t readonly></textarea>`,
  names: `<input name=" a "><input name=__proto__><input name="é[x]"><input name=elements><input name=submit><input name=action>
    <input name=getAttribute><input name=requestSubmit><input name=querySelectorAll><input name=toggleAttribute><input name=isConnected>`,
  outside:
    '<input name=a id=o1><input name=b form=elsewhere></form><label for=o1>Far</label><input name=c form=outside><form>',
};

const each = (name: string, ...values: unknown[]) => values.map((value) => ({ [name]: value }));

/** Inputs for those forms, given one after another. */
export const INPUTS = {
  text: [
    {},
    { b: ' a@b.c ', a: 'x', h: 'one\ntwo', e: 'no url' },
    ...each('a', 'x', 5, 1.5, true, null, [], {}, 'a\nb', '\n', ''),
    { a: 'kept out', unknown: 1 },
    { a: 'kept out', c: null },
    ...each('b', ' '),
    ...each('h', 'one\ntwo', 7),
  ],
  numbers: each('a', 5, 5, '6', 1.5, 'x', '', true, null),
  ranges: each('b', 25, 26, 999, 'x', ''),
  times: [
    ...each('a', '2024-02-29', '2023-02-29', 'tomorrow', ''),
    { c: '2024-01', d: '2024-W05', e: '10:30', i: '2024-01-01 10:30' },
    ...each('e', '25:00'),
    ...each('l', '#AABBCC', 'red', 'nonsense', ''),
  ],
  selects: [
    ...each('a', 's', 's', 'Small one', 'L', '', ['s']),
    ...each('b', ['z', 'x'], ['x', 'z'], ['x', 'x'], 'x', ['q'], []),
  ],
  checkboxes: [
    ...each('a', true, true, false, 'TRUE', '0', 2, 0, 'yes', 1.5, null),
    ...each('b[]', ['x', 'on'], ['on'], ['q'], true, []),
  ],
  radios: [...each('a', 'x', 'x', 'y', 'q', ['x']), ...each('b', 'only', true), ...each('c', 3, 2)],
  leftOut: ['a', 'b', 'c', 'd', 'e', 'f', 'j', 'k', 'p', 'q', ''].map((name) => ({ [name]: '1' })),
  names: [{ a: '1', elements: '2', submit: '3', action: '4', getAttribute: '5', requestSubmit: '6' }, { ' a ': '1' }],
  outside: [{ a: '1', c: '2' }, { b: '1' }],
};
