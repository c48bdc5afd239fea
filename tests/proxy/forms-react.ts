// A form whose fields React controls, and which answers from its state.

import { createElement as element, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Order() {
  const [order, setOrder] = useState({ text: '', size: 'small' });
  const controlled = (name) => ({
    name,
    value: order[name],
    onChange: ({ target }) => setOrder({ ...order, [name]: target.value }),
  });
  const onSubmit = (event) => {
    event.preventDefault();
    event.nativeEvent.respondWith(order);
  };
  const options = ['small', 'large'].map((size) => element('option', { key: size }, size));
  return element(
    'form',
    { toolname: 'order', tooldescription: 'Orders a drink', toolautosubmit: '', onSubmit },
    element('input', controlled('text')),
    element('select', controlled('size'), options),
  );
}

createRoot(document.querySelector('main')).render(element(Order));
